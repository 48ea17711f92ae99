package train

import (
	"descry/captioner/internal/features"
	"descry/models"
)

// CacheSize returns the bytes of cached features.
func CacheSize(store *models.Store) (int64, error) { return features.CacheIn(store.Folders()).Size() }

// ForgetFeatures deletes what is cached for one picture.
func ForgetFeatures(folders models.Folders, path string) error {
	unwanted, err := features.Identify(path)
	if err != nil {
		return err
	}
	return features.CacheIn(folders).Forget(unwanted)
}

// ClearCache deletes the cached features. They are computed again when needed.
func ClearCache(store *models.Store) error { return features.CacheIn(store.Folders()).Clear() }
