// Prints what all of an x86 CPU's cores can do in a second, in billions: 8-bit and float32 multiply-adds, and bytes read from memory.
#include <immintrin.h>
#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#ifdef __AVX512VNNI__
using Bytes = __m512i;
using Floats = __m512;
static Bytes add_products(Bytes sum, Bytes a, Bytes b) { return _mm512_dpbusd_epi32(sum, a, b); }
#else
using Bytes = __m256i;
using Floats = __m256;
static Bytes add_products(Bytes sum, Bytes a, Bytes b) { return _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1))); }
#endif
static Floats add_products(Floats sum, Floats a, Floats b) { return sum + a * b; }

// The best of a few tries, since a limit is what the machine does when nothing disturbs it.
template <class Work> static double rate(double amount, Work work) {
    double best = 0;
    for (int attempt = 0; attempt < 5; attempt++) {
        double started = omp_get_wtime();
#pragma omp parallel
        work();
        best = std::max(best, amount * omp_get_max_threads() / (omp_get_wtime() - started) / 1e9);
    }
    return best;
}

template <class Vector> static double multiply_rate(int lanes) {
    const int CHAINS = 10, ROUNDS = 20'000'000;
    return rate(1.0 * lanes * CHAINS * ROUNDS, [] {
        Vector sums[CHAINS] = {}, a = {}, b = {};
        for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 10
            for (Vector &sum : sums) {
                asm volatile("" : "+v"(a), "+v"(b));  // so that no product is shared or left out
                Vector next = add_products(sum, a, b);
                asm volatile("" : "+v"(next));
                sum = next;
            }
        }
    });
}

static double read_rate() {
    const size_t SHARE = (1 << 30) / sizeof(Bytes) / omp_get_max_threads();
    std::vector<Bytes> memory(SHARE * omp_get_max_threads(), Bytes{1});
    return rate(SHARE * sizeof(Bytes), [&] {
        Bytes sum = {};
        for (size_t i = 0, start = SHARE * omp_get_thread_num(); i < SHARE; i++) sum += memory[start + i];
        asm volatile("" : : "v"(sum));
    });
}

int main() {
    printf("{\"bytes\": %.1f, \"floats\": %.1f, \"memory\": %.1f}\n", multiply_rate<Bytes>(sizeof(Bytes)), multiply_rate<Floats>(sizeof(Floats) / 4), read_rate());
}
