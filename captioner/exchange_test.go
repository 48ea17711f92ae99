package captioner

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"descry/captioner/internal/adapter"
	"descry/captioner/internal/trained"
	"descry/models/modelstest"
)

// FuzzModelFolder has weights that fit no network, so only an adapter, which is checked against its base later, may pass.
func FuzzModelFolder(f *testing.F) {
	modelstest.CPU(f)
	descriptions := []string{configFile, trained.DescriptionFile, adapter.DescriptionFile}
	const weights = `{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}`
	const tokenizer = `{"model":{"type":"BPE","vocab":{"a":0,"b":1,"ab":2},"merges":["a b"]},"added_tokens":[{"id":3,"content":"<end>"}]}`
	f.Add(uint8(0), `{"scale_factor":2,"vision_config":{"hidden_size":8,"intermediate_size":8,"num_attention_heads":2,"num_hidden_layers":1,"image_size":32,"patch_size":8},
		"text_config":{"vocab_size":4,"hidden_size":8,"intermediate_size":8,"num_attention_heads":2,"num_key_value_heads":1,"head_dim":4,"num_hidden_layers":1,"rope_theta":1}}`, tokenizer, weights)
	f.Add(uint8(0), `{}`, tokenizer, `{"conv1.weight":{"dtype":"F32","shape":[1,1,1,1],"data_offsets":[0,4]},"vision_model.embeddings.patch_embedding.weight":{"dtype":"F32","shape":[0],"data_offsets":[4,4]}}`)
	f.Add(uint8(1), `{"format":1,"architecture":"masked-conv","width":8,"image_size":224,"cells":49,"channels":8,"scaling":{"deviation":[1,1,1]},"vocabulary":["","","","","a"]}`, "", weights)
	f.Add(uint8(2), `{"format":1,"base":"smolvlm-500m","rank":8}`, "", weights)
	f.Fuzz(func(t *testing.T, kind uint8, description, tokenizer, header string) {
		dir, described := t.TempDir(), descriptions[int(kind)%len(descriptions)]
		modelstest.Write(t, filepath.Join(dir, described), description)
		modelstest.Write(t, filepath.Join(dir, tokenizerFile), tokenizer)
		for _, name := range map[string][]string{
			configFile: {weightsFile}, trained.DescriptionFile: {trained.EncoderFile, trained.DecoderFile}, adapter.DescriptionFile: {adapter.WeightsFile},
		}[described] {
			modelstest.Write(t, filepath.Join(dir, name), string(binary.LittleEndian.AppendUint64(nil, uint64(len(header))))+header+"1234")
		}
		found, err := Recognise(dir)
		if err == nil && described != adapter.DescriptionFile {
			t.Errorf("it was taken for a %s", found.Role)
		}
		for _, path := range found.Files {
			if _, absent := os.Stat(path); err == nil && absent != nil {
				t.Error(absent)
			}
		}
	})
}
