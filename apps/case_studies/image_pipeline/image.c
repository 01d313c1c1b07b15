/* Reads, writes and draws images. */
#include "image.h"

#include <math.h>
#include <png.h>

enum {
    MAX_PIXELS = G_MAXINT / 3,
    DISCS = 40,
    NOISE = 6,
};

rc_status image_create(image *picture, size_t w, size_t h, int channels, rc_error *err)
{
    if ((double)w * (double)h > MAX_PIXELS)
        return CLI_FAIL(err, RC_EINVAL, "%zu x %zu pixels are more than the limit of %d", w, h,
                        MAX_PIXELS);
    *picture = (image){.w = (int)w, .h = (int)h, .channels = channels};
    picture->pixels = g_try_malloc0(image_bytes(picture));
    if (!picture->pixels)
        return CLI_FAIL(err, RC_ENOMEM, "there is no memory for %zu x %zu pixels", w, h);
    return RC_OK;
}

rc_status image_read(image *picture, const char *path, rc_error *err)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        return CLI_FAIL(err, RC_EINVAL, "%s: cannot read it as a PNG image: %s", path, png.message);
    png.format = PNG_FORMAT_RGB;
    /* libpng would take 16-bit samples to be linear, and brighten them. */
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    rc_status status = image_create(picture, png.width, png.height, 3, err);
    if (status != RC_OK)
        cli_error_set(err, "%s: %s", path, err->message);
    else if (!png_image_finish_read(&png, NULL, picture->pixels, 0, NULL))
        status = CLI_FAIL(err, RC_EINVAL, "%s: the image is damaged: %s", path, png.message);
    png_image_free(&png);
    return status;
}

rc_status image_write(const image *picture, const char *path, rc_error *err)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->w,
                     .height = (png_uint_32)picture->h,
                     .format = picture->channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(png);
    g_autofree char *encoded = g_try_malloc(bytes);
    g_autoptr(GError) problem = NULL;
    if (!encoded)
        return CLI_FAIL(err, RC_ENOMEM, "%s: there is no memory to encode it", path);
    if (!png_image_write_to_memory(&png, encoded, &bytes, 0, picture->pixels, 0, NULL))
        return CLI_FAIL(err, RC_EIO, "%s: %s", path, png.message);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return CLI_FAIL(err, RC_EIO, "%s: expected a regular file or a new name", path);
    if (!g_file_set_contents(path, encoded, (gssize)bytes, &problem))
        return CLI_FAIL(err, RC_EIO, "cannot write %s: %s", path, problem->message);
    return RC_OK;
}

static void draw_disc(image *picture, GRand *random)
{
    int cx = g_rand_int_range(random, 0, picture->w), cy = g_rand_int_range(random, 0, picture->h);
    int radius = 1 + (int)(g_rand_double_range(random, 0.03, 0.15) * picture->h);
    double colour[3];
    for (int c = 0; c < 3; c++)
        colour[c] = g_rand_double_range(random, 30, 240);
    for (int y = MAX(cy - radius, 0); y < MIN(cy + radius, picture->h); y++) {
        for (int x = MAX(cx - radius, 0); x < MIN(cx + radius, picture->w); x++) {
            double off_centre = hypot(x - cx, y - cy) / radius;
            unsigned char *pixel = &picture->pixels[3 * (y * picture->w + x)];
            for (int c = 0; c < 3 && off_centre < 1; c++)
                pixel[c] = (unsigned char)(colour[c] * (1 - off_centre * off_centre / 2));
        }
    }
}

void image_draw_sample(image *picture)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t bytes = image_bytes(picture);
    for (size_t i = 0; i < bytes; i++)
        picture->pixels[i] = (unsigned char)(60 + 30 * (i % 3) + 100 * i / bytes);
    for (int disc = 0; disc < DISCS; disc++)
        draw_disc(picture, random);
    for (size_t i = 0; i < bytes; i++)
        picture->pixels[i] += (unsigned char)g_rand_int_range(random, 0, NOISE);
}
