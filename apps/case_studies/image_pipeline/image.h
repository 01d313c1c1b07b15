/* PNG files, read and written with libpng, and a drawn sample. */
#ifndef IMAGE_PIPELINE_IMAGE_H
#define IMAGE_PIPELINE_IMAGE_H

#include "cli/cli.h"

typedef struct {
    int w, h;
    int channels;          /* 1 for grey, 3 for red, green and blue. */
    unsigned char *pixels; /* Row after row; release them with g_free(). */
} image;

static inline size_t image_bytes(const image *picture)
{
    return (size_t)picture->w * (size_t)picture->h * (size_t)picture->channels;
}

/* The pixels start black. Fails for a size whose subscripts would not fit in an int. */
rc_status image_create(image *picture, size_t w, size_t h, int channels, rc_error *err);

/* Reads any kind of PNG as 8-bit colour. What is transparent is laid over black. */
rc_status image_read(image *picture, const char *path, rc_error *err);

/* Replaces the file atomically. */
rc_status image_write(const image *picture, const char *path, rc_error *err);

/* Shaded discs on a graded background, with a sensor's noise. */
void image_draw_sample(image *picture);

#endif
