package models

import "strings"

// Role is what a model is for.
type Role string

// The roles.
const (
	Captioner Role = "captioner"
	Voice     Role = "voice"
	// Encoder is a network that training starts from.
	Encoder Role = "encoder"
	// Reader finds text in pictures, and reads it.
	Reader Role = "reader"
)

// The models that are used unless the user picks others.
const (
	DefaultCaptioner = "smolvlm-500m"
	DefaultVoice     = "ljspeech"
	DefaultEncoder   = "siglip"
	// Sorter tells pictures from text. It is the default encoder too.
	Sorter = DefaultEncoder
)

// File is one of a model's files.
type File struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Listing is a model that can be downloaded.
type Listing struct {
	Name    string
	Role    Role
	Summary string
	// Folder is where the files are, below the hub's address.
	Folder string
	// Files are pinned by hash, because a mirror's revision ids can differ from the hub's.
	Files []File
}

// Size is the number of bytes to download.
func (l Listing) Size() int64 { return totalSize(l.Files) }

func totalSize(files []File) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}

// Catalogue lists the models that can be downloaded.
func Catalogue() []Listing {
	tokenizer := File{"tokenizer.json", 3_548_256, "5ece781dc8d2b2f3e2f289ca0ae50b17cfc27dd27bfe7971bb8241e0b964331a"}
	return []Listing{{
		Name: DefaultCaptioner, Role: Captioner, Summary: "the most accurate",
		Folder: "HuggingFaceTB/SmolVLM-500M-Instruct/resolve/main",
		Files: []File{
			{"config.json", 7_339, "daacbbca6af3c34e50466c72aed2df4553a08084f6a0551d4ae420a241cb66c6"},
			tokenizer,
			{"model.safetensors", 1_015_025_832, "d05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2"},
		},
	}, {
		Name: "smolvlm-256m", Role: Captioner, Summary: "smaller and vaguer",
		Folder: "HuggingFaceTB/SmolVLM-256M-Instruct/resolve/main",
		Files: []File{
			{"config.json", 7_353, "b70fb4bfde88df9eeebc9d8ff523733b8bf70d6c9b06c610325960e06ae9db52"},
			tokenizer,
			{"model.safetensors", 513_028_808, "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e"},
		},
	}, {
		Name: DefaultVoice, Role: Voice, Summary: "a natural English voice",
		Folder: "rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium",
		Files: []File{
			{"en_US-ljspeech-medium.onnx.json", 4_972, "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860"},
			{"en_US-ljspeech-medium.onnx", 63_531_379, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"},
		},
	}, {
		Name: DefaultEncoder, Role: Encoder, Summary: "tells pictures from text, and gives the best trained captioners",
		Folder: "google/siglip-base-patch16-224/resolve/main",
		Files: []File{
			{"tokenizer.json", 2_399_357, "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920"},
			{"model.safetensors", 812_672_320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"},
		},
	}, {
		Name: "resnet-50", Role: Encoder, Summary: "smaller and quicker",
		Folder: "microsoft/resnet-50/resolve/main",
		Files:  []File{{"model.safetensors", 102_482_854, "9c6061af1f450bb0847e529fd742aa5066017be379c71bbf5546b198e5b13a1e"}},
	}}
}

// Listed finds a model in the catalogue, in any letter case.
func Listed(name string) (Listing, bool) {
	for _, listing := range Catalogue() {
		if strings.EqualFold(listing.Name, name) {
			return listing, true
		}
	}
	return Listing{}, false
}
