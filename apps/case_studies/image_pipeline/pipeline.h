/* From a colour image to its edges and their histogram. All arithmetic is in integers, so every
 * device gives the same result. */
#ifndef IMAGE_PIPELINE_H
#define IMAGE_PIPELINE_H

#define LEVELS 256

/* Pixels beyond the border repeat the nearest one. `histogram` counts each level of `edges`. */
void pipeline(int w, int h, const unsigned char rgb[restrict 3 * w * h],
              unsigned char edges[restrict w * h], int histogram[restrict LEVELS]);

#endif
