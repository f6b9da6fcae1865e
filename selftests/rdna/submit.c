// SPDX-License-Identifier: GPL-2.0
/* rdna_submit RENDER-NODE: run one empty job on the graphics ring, as Vulkan would submit it. */
#include <amdgpu_drm.h>
#include <err.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define PAGE		4096
#define ADDRESS		0x100000000ull
#define DWORDS		8
#define ONE_DWORD_NOP	0xffff1000

static int drm;

#define ask(request, args) do {					\
	if (ioctl(drm, DRM_IOCTL_AMDGPU_##request, args))	\
		err(1, #request);				\
} while (0)

/* The buffer is always valid in this address space, so the job needs no list of buffers. */
static void make_commands(void)
{
	union drm_amdgpu_gem_create buffer = { .in = {
		.bo_size = PAGE,
		.domains = AMDGPU_GEM_DOMAIN_GTT,
		.domain_flags = AMDGPU_GEM_CREATE_VM_ALWAYS_VALID,
	} };
	struct drm_amdgpu_gem_va place = {
		.operation = AMDGPU_VA_OP_MAP,
		.flags = AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_EXECUTABLE,
		.va_address = ADDRESS,
		.map_size = PAGE,
	};
	union drm_amdgpu_gem_mmap map = { };
	uint32_t *commands;

	ask(GEM_CREATE, &buffer);
	place.handle = buffer.out.handle;
	map.in.handle = buffer.out.handle;
	ask(GEM_VA, &place);
	ask(GEM_MMAP, &map);

	commands = mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, drm, map.out.addr_ptr);
	if (commands == MAP_FAILED)
		err(1, "cannot map the commands");
	for (unsigned int i = 0; i < DWORDS; i++)
		commands[i] = ONE_DWORD_NOP;
}

int main(int argc, char **argv)
{
	union drm_amdgpu_ctx context = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };
	struct drm_amdgpu_cs_chunk_ib ib = {
		.va_start = ADDRESS,
		.ib_bytes = DWORDS * sizeof(uint32_t),
		.ip_type = AMDGPU_HW_IP_GFX,
	};
	struct drm_amdgpu_cs_chunk chunk = { AMDGPU_CHUNK_ID_IB, sizeof(ib) / 4, (uintptr_t)&ib };
	uint64_t chunks = (uintptr_t)&chunk;
	union drm_amdgpu_cs job = { .in = { .num_chunks = 1, .chunks = (uintptr_t)&chunks } };
	union drm_amdgpu_wait_cs wait = { .in = { .ip_type = ib.ip_type, .timeout = UINT64_MAX } };

	if (argc != 2)
		errx(2, "usage: rdna_submit RENDER-NODE");
	drm = open(argv[1], O_RDWR);
	if (drm < 0)
		err(1, "%s", argv[1]);

	make_commands();
	ask(CTX, &context);
	job.in.ctx_id = context.out.alloc.ctx_id;
	wait.in.ctx_id = context.out.alloc.ctx_id;
	ask(CS, &job);
	wait.in.handle = job.out.handle;
	ask(WAIT_CS, &wait);
	return 0;
}
