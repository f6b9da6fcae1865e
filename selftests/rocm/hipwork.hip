// SPDX-License-Identifier: GPL-2.0
/*
 * Launches kernels in the ways that HIP offers, one way for each word on its command
 * line.  A workgroup has 64 work-items, so a launch has as many waves as workgroups.
 */
#include <err.h>
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call) check(call, #call)

static double *buffer;

__global__ void other(double *to)
{
	*to = 1;
}

__global__ void vecCopy(double *to)
{
	*to = 2;
}

static void check(hipError_t error, const char *what)
{
	if (error != hipSuccess)
		errx(1, "%s: %s", what, hipGetErrorString(error));
}

static void launch(void (*kernel)(double *), unsigned int waves, hipStream_t stream)
{
	kernel<<<waves, 64, 0, stream>>>(buffer);
	TRY(hipGetLastError());
}

static void finish(hipStream_t stream)
{
	TRY(hipStreamSynchronize(stream));
	TRY(hipStreamDestroy(stream));
}

/* vecCopy with 2 waves, and then other @n times with 1. */
static void run_many(unsigned int n, hipStream_t stream)
{
	launch(vecCopy, 2, stream);
	while (n--)
		launch(other, 1, stream);
}

/* The launches of run_many() as a graph, which is replayed twice. */
static void run_graph(unsigned int n)
{
	hipGraphExec_t runnable;
	hipStream_t stream;
	hipGraph_t graph;

	TRY(hipStreamCreate(&stream));
	TRY(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
	run_many(n, stream);
	TRY(hipStreamEndCapture(stream, &graph));
	TRY(hipGraphInstantiate(&runnable, graph, NULL, NULL, 0));
	TRY(hipGraphLaunch(runnable, stream));
	TRY(hipGraphLaunch(runnable, stream));
	finish(stream);
}

/* Stream i, from 0, runs vecCopy with 10 + i waves after the stream before it. */
static void run_streams(void)
{
	hipStream_t streams[6];
	hipEvent_t event;

	TRY(hipEventCreate(&event));
	for (unsigned int i = 0; i < 6; i++) {
		TRY(hipStreamCreateWithFlags(&streams[i], hipStreamNonBlocking));
		if (i)
			TRY(hipStreamWaitEvent(streams[i], event, 0));
		launch(vecCopy, 10 + i, streams[i]);
		TRY(hipEventRecord(event, streams[i]));
	}
	for (hipStream_t stream : streams)
		finish(stream);
}

static void run_between_events(unsigned int waves)
{
	hipEvent_t before, after;
	float ms;

	TRY(hipEventCreate(&before));
	TRY(hipEventCreate(&after));
	TRY(hipEventRecord(before, NULL));
	launch(vecCopy, waves, NULL);
	TRY(hipEventRecord(after, NULL));
	TRY(hipEventSynchronize(after));
	TRY(hipEventElapsedTime(&ms, before, after));
	if (ms <= 0)
		errx(1, "the kernel took %f ms", ms);
}

static void run_masked(unsigned int waves)
{
	const uint32_t mask[] = { 0xff, 0xff };
	hipStream_t stream;

	TRY(hipExtStreamCreateWithCUMask(&stream, 2, mask));
	launch(vecCopy, waves, stream);
	finish(stream);
}

/* vecCopy with 7 waves between a copy to the GPU and one back, @n times in one stream. */
static void run_between_copies(unsigned int n)
{
	const size_t size = 1 << 20;
	void *host, *device;
	hipStream_t stream;

	TRY(hipHostMalloc(&host, size));
	TRY(hipMalloc(&device, size));
	TRY(hipStreamCreate(&stream));
	while (n--) {
		TRY(hipMemcpyAsync(device, host, size, hipMemcpyHostToDevice, stream));
		launch(vecCopy, 7, stream);
		TRY(hipMemcpyAsync(host, device, size, hipMemcpyDeviceToHost, stream));
	}
	finish(stream);
}

static void step(const char *name, unsigned int n)
{
	if (!strcmp(name, "plain"))
		launch(vecCopy, n, NULL);
	else if (!strcmp(name, "many"))
		run_many(n, NULL);
	else if (!strcmp(name, "graph"))
		run_graph(n);
	else if (!strcmp(name, "streams"))
		run_streams();
	else if (!strcmp(name, "events"))
		run_between_events(n);
	else if (!strcmp(name, "mask"))
		run_masked(n);
	else if (!strcmp(name, "copies"))
		run_between_copies(n);
	else
		errx(2, "the steps are plain=WAVES, events=WAVES, mask=WAVES, many=N, graph=N, "
		     "copies=N and streams");
}

int main(int argc, char **argv)
{
	TRY(hipMalloc(&buffer, sizeof(*buffer)));
	for (int i = 1; i < argc; i++) {
		char *value = argv[i], *name = strsep(&value, "=");

		step(name, value ? atoi(value) : 1);
	}
	TRY(hipDeviceSynchronize());
	return 0;
}
