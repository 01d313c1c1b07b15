/* Writes a process's tallies for the sweep to collect. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "validation/scale/module/recorder.h"

static uint64_t mpi_rank(void)
{
    static const char *const variables[] = {"PMIX_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK",
                                            "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *rank = getenv(variables[i]);
        if (rank)
            return strtoull(rank, NULL, 10);
    }
    return 0;
}

/* As an offset within its file, which stays the same from run to run. */
static void write_address(FILE *path, const void *address)
{
    Dl_info symbol;
    struct link_map *object = NULL;
    char program[PATH_MAX] = "";
    if (!dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP) ||
        readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        fputs("parallel", path);
        return;
    }
    fprintf(path, "%c%zx %s", RC_TALLY_ADDRESS, (size_t)((uintptr_t)address - object->l_addr),
            *object->l_name ? object->l_name : program);
}

static void write_path(FILE *path, const rc_mark *mark)
{
    if (!mark->parent)
        return;
    write_path(path, mark->parent);
    if (mark->name)
        fputs(mark->name, path);
    else
        write_address(path, mark->address);
    fputc('\0', path);
}

static void write_account(FILE *file, const rc_account *account)
{
    char *text = NULL;
    size_t length = 0;
    FILE *path = open_memstream(&text, &length);
    if (!path)
        return;
    write_path(path, account->mark);
    fclose(path);
    rc_tally tally = account->tally;
    tally.path_bytes = (uint32_t)length;
    fwrite(&tally, sizeof tally, 1, file);
    fwrite(account->samples_ns, sizeof(float), tally.sample_count, file);
    fwrite(text, 1, length, file);
    free(text);
}

void rc_recorders_save(const char *folder, rc_recorder *const *recorders, size_t count,
                       rc_tally_header header)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/XXXXXX", folder);
    int descriptor = mkstemp(name);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return;
    memcpy(header.magic, RC_TALLY_MAGIC, sizeof header.magic);
    header.rank = mpi_rank();
    fwrite(&header, sizeof header, 1, file);
    for (size_t mark = 1; mark <= RC_TALLY_MAX_REGIONS; mark++)
        for (size_t thread = 0; thread < count; thread++) {
            const rc_account *account = recorders[thread]->accounts[mark];
            if (account && account->mark)
                write_account(file, account);
        }
    fclose(file);
}
