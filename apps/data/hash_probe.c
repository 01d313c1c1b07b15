/* Counts the keys whose fingerprint is in a linearly probed table, where 0 marks an empty slot. */
#include <stdint.h>

#define MAX_PROBES 64

static inline uint32_t mix(uint32_t h)
{
    h *= 0x9e3779b1u;
    return h ^ (h >> 15);
}

// roofcast: table = uniform(0, 8)
// roofcast: keys = uniform(0, 1000000000)
long hash_probe(int n, int slots, const uint32_t keys[n], const uint32_t table[slots])
{
    long found = 0;
#pragma omp parallel for reduction(+ : found)
    for (int i = 0; i < n; i++) {
        uint32_t fingerprint = keys[i] % 7 + 1;
        uint32_t slot = mix(keys[i]) % slots;
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            uint32_t entry = table[slot];
            if (entry == 0)
                break;
            if (entry == fingerprint) {
                found++;
                break;
            }
            slot = slot + 1 == (uint32_t)slots ? 0 : slot + 1;
        }
    }
    return found;
}
