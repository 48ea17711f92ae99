// Captions greedily with llama.cpp: a path on each line in, and a line of JSON out.
// Its own programs encode two tiles. This takes only the whole picture's, so that it does Descry's work.
//
//   llama-greedy TEXT.gguf VISION.gguf THREADS
#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "llama.h"
#include "mtmd-helper.h"
#include "mtmd.h"

static const int MAX_TOKENS = 40;

static void must(bool done, const char *what) {
    if (!done) throw std::runtime_error(what);
}

struct Captioner {
    const llama_vocab *vocabulary;
    llama_context *text;
    mtmd_context *vision;

    void feed(const std::string &words) const {
        std::vector<llama_token> tokens(words.size());
        int count = llama_tokenize(vocabulary, words.data(), words.size(), tokens.data(), tokens.size(), false, true);
        must(llama_decode(text, llama_batch_get_one(tokens.data(), count)) == 0, "reading the prompt");
    }

    void show(const std::string &path) const {
        const mtmd_bitmap *picture = mtmd_helper_bitmap_init_from_file(vision, path.c_str(), false, mtmd_helper_init_opt_default()).bitmap;
        std::string marker = mtmd_default_marker();
        mtmd_input_text request{marker.data(), marker.size(), false, true};
        mtmd::input_chunks_ptr chunks(mtmd_input_chunks_init());
        must(picture && mtmd_tokenize(vision, chunks.get(), &request, &picture, 1) == 0, "opening the picture");
        mtmd_bitmap_free(const_cast<mtmd_bitmap *>(picture));

        const mtmd_input_chunk *whole = nullptr;
        for (size_t i = 0; i < mtmd_input_chunks_size(chunks.get()); i++) {
            const mtmd_input_chunk *chunk = mtmd_input_chunks_get(chunks.get(), i);
            if (mtmd_input_chunk_get_type(chunk) == MTMD_INPUT_CHUNK_TYPE_IMAGE) whole = chunk;
        }
        must(whole && mtmd_input_chunk_get_n_tokens(whole) == 64, "finding one tile");
        llama_pos past = llama_memory_seq_pos_max(llama_get_memory(text), 0) + 1;
        must(mtmd_helper_eval_chunk_single(vision, text, whole, past, 0, llama_n_batch(text), false, &past) == 0, "encoding the picture");
    }

    llama_token likeliest() const {
        const float *logits = llama_get_logits_ith(text, -1);
        return std::max_element(logits, logits + llama_vocab_n_tokens(vocabulary)) - logits;
    }

    void caption(const std::string &path) const {
        auto started = std::chrono::steady_clock::now();
        auto seconds = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count(); };
        llama_memory_clear(llama_get_memory(text), false);
        feed("<|im_start|>User:<fake_token_around_image><global-img>");
        show(path);
        feed("<fake_token_around_image>Describe this image in ten words or fewer.<end_of_utterance>\nAssistant:");
        llama_token token = likeliest();
        std::cout << "{\"first\": " << seconds() << ", \"tokens\": [";
        for (int count = 1; token != llama_vocab_eos(vocabulary); count++) {
            std::cout << (count > 1 ? ", " : "") << token;
            if (count == MAX_TOKENS) break;
            must(llama_decode(text, llama_batch_get_one(&token, 1)) == 0, "decoding");
            token = likeliest();
        }
        std::cout << "], \"seconds\": " << seconds() << "}" << std::endl;
    }
};

int main(int count, char **arguments) {
    must(count == 4, "usage: llama-greedy TEXT.gguf VISION.gguf THREADS");
    ggml_log_callback quiet = [](ggml_log_level, const char *, void *) {};
    llama_log_set(quiet, nullptr);
    mtmd_helper_log_set(quiet, nullptr);
    llama_backend_init();
    llama_model *model = llama_model_load_from_file(arguments[1], llama_model_default_params());
    must(model, "loading the text model");

    llama_context_params text = llama_context_default_params();
    mtmd_context_params vision = mtmd_context_params_default();
    text.n_ctx = text.n_batch = text.n_ubatch = 256;
    text.n_threads = text.n_threads_batch = vision.n_threads = std::stoi(arguments[3]);
    text.flash_attn_type = vision.flash_attn_type = LLAMA_FLASH_ATTN_TYPE_ENABLED;
    vision.use_gpu = vision.warmup = false;
    Captioner captioner{llama_model_get_vocab(model), llama_init_from_model(model, text), mtmd_init_from_file(arguments[2], model, vision)};
    must(captioner.text && captioner.vision, "loading the vision model");
    for (std::string path; std::getline(std::cin, path);) captioner.caption(path);
}
