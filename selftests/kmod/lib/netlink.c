// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/genetlink.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <string.h>
#include <sys/socket.h>

#include "netlink.h"

int genl_open(struct genl *nl)
{
	int on = 1;

	*nl = (struct genl){ .sock = nl_socket_alloc() };
	if (!nl->sock)
		return -ENOMEM;
	if (genl_connect(nl->sock)) {
		genl_close(nl);
		return -ENOTCONN;
	}
	/* A capped ack leaves the request out, so its attributes are at a fixed place. */
	setsockopt(nl_socket_get_fd(nl->sock), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(nl_socket_get_fd(nl->sock), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));

	nl->family = genl_ctrl_resolve(nl->sock, AMDGPU_PMC_GENL_NAME);
	if (nl->family < 0) {
		genl_close(nl);
		return -ENOENT;
	}
	return 0;
}

void genl_close(struct genl *nl)
{
	nl_socket_free(nl->sock);
	nl->sock = NULL;
}

struct nl_msg *genl_message(struct genl *nl, unsigned int cmd, unsigned int flags)
{
	struct nl_msg *msg = nlmsg_alloc();

	genlmsg_put(msg, NL_AUTO_PORT, NL_AUTO_SEQ, nl->family, 0, flags, cmd,
		    AMDGPU_PMC_GENL_VERSION);
	return msg;
}

static int take_ack(struct genl *nl, struct nlmsghdr *hdr)
{
	int length = hdr->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	struct nlattr *text = nlmsg_find_attr(hdr, length, NLMSGERR_ATTR_MSG);

	if (text)
		nla_strlcpy(nl->ack, text, sizeof(nl->ack));
	return *(int *)nlmsg_data(hdr);
}

static int take_reply(struct nlmsghdr *hdr, genl_reply_fn *on_reply, void *arg)
{
	struct nlattr *attrs[__AMDGPU_PMC_A_COUNT];

	if (genlmsg_parse(hdr, 0, attrs, __AMDGPU_PMC_A_COUNT - 1, NULL))
		return -EBADMSG;
	return on_reply ? on_reply(attrs, hdr, arg) : 0;
}

/* Not nl_recvmsgs(): tests need the kernel's errno, and libnl translates it. */
int genl_request(struct genl *nl, struct nl_msg *msg, genl_reply_fn *on_reply, void *arg)
{
	int fd = nl_socket_get_fd(nl->sock), err = 0, size;
	struct nlmsghdr *hdr = nlmsg_hdr(msg);
	uint32_t buffer[16384], seq;

	nl->ack[0] = '\0';
	nl_complete_msg(nl->sock, msg);
	seq = hdr->nlmsg_seq;
	size = send(fd, hdr, hdr->nlmsg_len, 0) < 0 ? -errno : 0;
	nlmsg_free(msg);
	if (size)
		return size;

	while ((size = recv(fd, buffer, sizeof(buffer), 0)) > 0) {
		for (hdr = (void *)buffer; nlmsg_ok(hdr, size); hdr = nlmsg_next(hdr, &size)) {
			if (hdr->nlmsg_seq != seq)
				continue;
			if (hdr->nlmsg_type == NLMSG_ERROR || hdr->nlmsg_type == NLMSG_DONE)
				return take_ack(nl, hdr) ?: err;
			err = err ?: take_reply(hdr, on_reply, arg);
		}
	}
	return size ? -errno : -ENODATA;
}

static struct nl_msg *gpu_message(struct genl *nl, unsigned int cmd, unsigned int gpu)
{
	struct nl_msg *msg = genl_message(nl, cmd, 0);

	nla_put_u32(msg, AMDGPU_PMC_A_GPU, gpu);
	return msg;
}

static uint32_t get_u32(struct nlattr *attr)
{
	return attr ? nla_get_u32(attr) : 0;
}

static void get_string(char *text, size_t size, struct nlattr *attr)
{
	text[0] = '\0';
	if (attr)
		nla_strlcpy(text, attr, size);
}

/* Where a reply's repeated items go. */
struct list {
	void *items;
	unsigned int n, max;
};

static int take_block(struct gpu_info *info, struct nlattr *nest)
{
	struct nlattr *attrs[__AMDGPU_PMC_BLOCK_A_COUNT];
	struct block_info *block;

	if (nla_parse_nested(attrs, __AMDGPU_PMC_BLOCK_A_COUNT - 1, nest, NULL) ||
	    get_u32(attrs[AMDGPU_PMC_BLOCK_A_ID]) >= __AMDGPU_PMC_BLOCK_COUNT)
		return -EBADMSG;

	block = &info->block[get_u32(attrs[AMDGPU_PMC_BLOCK_A_ID])];
	block->slots = get_u32(attrs[AMDGPU_PMC_BLOCK_A_SLOTS]);
	block->xccs = get_u32(attrs[AMDGPU_PMC_BLOCK_A_XCCS]);
	block->ses = get_u32(attrs[AMDGPU_PMC_BLOCK_A_SES]);
	block->units = get_u32(attrs[AMDGPU_PMC_BLOCK_A_UNITS]);
	nla_memcpy(block->present, attrs[AMDGPU_PMC_BLOCK_A_PRESENT], sizeof(block->present));
	return 0;
}

static int take_gpu(struct nlattr **attrs, struct nlmsghdr *reply, void *arg)
{
	struct list *list = arg;
	struct gpu_info *info;
	struct nlattr *attr;
	int rest;

	if (list->n == list->max || !attrs[AMDGPU_PMC_A_GPU] || !attrs[AMDGPU_PMC_A_STATE])
		return -EBADMSG;

	info = (struct gpu_info *)list->items + list->n++;
	*info = (struct gpu_info){
		.gpu = get_u32(attrs[AMDGPU_PMC_A_GPU]),
		.state = get_u32(attrs[AMDGPU_PMC_A_STATE]),
		.pmu_type = get_u32(attrs[AMDGPU_PMC_A_PMU_TYPE]),
		.pmu_cpu = get_u32(attrs[AMDGPU_PMC_A_PMU_CPU]),
		.latch_time = get_u32(attrs[AMDGPU_PMC_A_LATCH_TIME]),
		.features = get_u32(attrs[AMDGPU_PMC_A_FEATURES]),
		.xccs = get_u32(attrs[AMDGPU_PMC_A_XCCS]),
		.partition_xccs = get_u32(attrs[AMDGPU_PMC_A_PARTITION_XCCS]),
		.ses = get_u32(attrs[AMDGPU_PMC_A_SES]),
		.shs = get_u32(attrs[AMDGPU_PMC_A_SHS]),
		.cu_positions = get_u32(attrs[AMDGPU_PMC_A_CU_POSITIONS]),
		.cus = get_u32(attrs[AMDGPU_PMC_A_CUS]),
	};
	get_string(info->address, sizeof(info->address), attrs[AMDGPU_PMC_A_ADDRESS]);
	get_string(info->arch, sizeof(info->arch), attrs[AMDGPU_PMC_A_ARCH]);
	get_string(info->self_test, sizeof(info->self_test), attrs[AMDGPU_PMC_A_SELF_TEST]);
	get_string(info->reason, sizeof(info->reason), attrs[AMDGPU_PMC_A_REASON]);

	nlmsg_for_each_attr(attr, reply, GENL_HDRLEN, rest) {
		if (nla_type(attr) == AMDGPU_PMC_A_BLOCK && take_block(info, attr))
			return -EBADMSG;
		if (nla_type(attr) != AMDGPU_PMC_A_HOLDER)
			continue;
		if (info->n_holders == AMDGPU_PMC_MAX_HOLDERS)
			return -EBADMSG;
		get_string(info->holder[info->n_holders++], sizeof(info->holder[0]), attr);
	}
	return 0;
}

int gpu_get(struct genl *nl, unsigned int gpu, struct gpu_info *info)
{
	struct list list = { .items = info, .max = 1 };
	int err = genl_request(nl, gpu_message(nl, AMDGPU_PMC_CMD_GET_GPU, gpu), take_gpu, &list);

	return err ?: list.n ? 0 : -ENODATA;
}

int gpu_dump(struct genl *nl, struct gpu_info *infos, unsigned int max)
{
	struct nl_msg *msg = genl_message(nl, AMDGPU_PMC_CMD_GET_GPU, NLM_F_DUMP);
	struct list list = { .items = infos, .max = max };

	return genl_request(nl, msg, take_gpu, &list) ?: (int)list.n;
}

int gpu_state(struct genl *nl, unsigned int gpu)
{
	struct gpu_info info;

	return gpu_get(nl, gpu, &info) ?: (int)info.state;
}

bool gpu_wait_state(struct genl *nl, unsigned int gpu, enum amdgpu_pmc_state state)
{
	return wait_until(gpu_state(nl, gpu) == (int)state);
}

static int take_stats(struct nlattr **attrs, struct nlmsghdr *reply, void *arg)
{
	struct nlattr *stat[__AMDGPU_PMC_STAT_COUNT];
	struct gpu_stats *stats = arg;

	if (!attrs[AMDGPU_PMC_A_STATS] ||
	    nla_parse_nested(stat, __AMDGPU_PMC_STAT_COUNT - 1, attrs[AMDGPU_PMC_A_STATS], NULL))
		return -EBADMSG;
	for (int i = AMDGPU_PMC_STAT_READS; i < __AMDGPU_PMC_STAT_COUNT; i++) {
		if (!stat[i])
			return -EBADMSG;
		stats->stat[i] = nla_get_u64(stat[i]);
	}
	return 0;
}

int gpu_get_stats(struct genl *nl, unsigned int gpu, struct gpu_stats *stats)
{
	memset(stats, 0, sizeof(*stats));
	return genl_request(nl, gpu_message(nl, AMDGPU_PMC_CMD_GET_STATS, gpu), take_stats, stats);
}

uint64_t gpu_stat(struct genl *nl, unsigned int gpu, enum amdgpu_pmc_stat stat)
{
	struct gpu_stats stats;

	return gpu_get_stats(nl, gpu, &stats) ? UINT64_MAX : stats.stat[stat];
}

static int take_claims(struct nlattr **attrs, struct nlmsghdr *reply, void *arg)
{
	struct nlattr *nest, *item[__AMDGPU_PMC_CLAIM_A_COUNT];
	struct list *list = arg;
	struct claim *claim;
	int rest;

	nlmsg_for_each_attr(nest, reply, GENL_HDRLEN, rest) {
		if (nla_type(nest) != AMDGPU_PMC_A_CLAIM)
			continue;
		if (list->n == list->max ||
		    nla_parse_nested(item, __AMDGPU_PMC_CLAIM_A_COUNT - 1, nest, NULL))
			return -EBADMSG;

		claim = (struct claim *)list->items + list->n++;
		*claim = (struct claim){
			.pid = get_u32(item[AMDGPU_PMC_CLAIM_A_PID]),
			.class = get_u32(item[AMDGPU_PMC_CLAIM_A_CLASS]),
			.block = get_u32(item[AMDGPU_PMC_CLAIM_A_BLOCK]),
			.event = get_u32(item[AMDGPU_PMC_CLAIM_A_EVENT]),
			.accum = get_u32(item[AMDGPU_PMC_CLAIM_A_ACCUM]),
			.slot = -1,
		};
		if (item[AMDGPU_PMC_CLAIM_A_SLOT])
			claim->slot = nla_get_u32(item[AMDGPU_PMC_CLAIM_A_SLOT]);
		get_string(claim->comm, sizeof(claim->comm), item[AMDGPU_PMC_CLAIM_A_COMM]);
	}
	return 0;
}

int gpu_get_claims(struct genl *nl, unsigned int gpu, struct claim *claims)
{
	struct nl_msg *msg = gpu_message(nl, AMDGPU_PMC_CMD_GET_CLAIMS, gpu);
	struct list list = { .items = claims, .max = AMDGPU_PMC_MAX_CLAIMS };

	return genl_request(nl, msg, take_claims, &list) ?: (int)list.n;
}

int gpu_pause(struct genl *nl, unsigned int gpu, const char *holder)
{
	struct nl_msg *msg = gpu_message(nl, AMDGPU_PMC_CMD_PAUSE, gpu);

	nla_put_string(msg, AMDGPU_PMC_A_HOLDER, holder);
	return genl_request(nl, msg, NULL, NULL);
}

int gpu_resume(struct genl *nl, unsigned int gpu, const char *holder)
{
	struct nl_msg *msg = gpu_message(nl, AMDGPU_PMC_CMD_RESUME, gpu);

	if (holder)
		nla_put_string(msg, AMDGPU_PMC_A_HOLDER, holder);
	else
		nla_put_flag(msg, AMDGPU_PMC_A_FORCE);
	return genl_request(nl, msg, NULL, NULL);
}

static int take_sample(struct nlattr **attrs, struct nlmsghdr *reply, void *arg)
{
	struct sample *sample = arg;

	if (!attrs[AMDGPU_PMC_A_GPU] || !attrs[AMDGPU_PMC_A_STATE])
		return -EBADMSG;
	for (int i = AMDGPU_PMC_A_VALUES; i <= AMDGPU_PMC_A_GAPS; i++)
		if (!attrs[i])
			return -EBADMSG;

	sample->gpu = nla_get_u32(attrs[AMDGPU_PMC_A_GPU]);
	sample->state = nla_get_u32(attrs[AMDGPU_PMC_A_STATE]);
	sample->gaps = nla_get_u32(attrs[AMDGPU_PMC_A_GAPS]);
	sample->latch_first = nla_get_u64(attrs[AMDGPU_PMC_A_LATCH_FIRST]);
	sample->latch_last = nla_get_u64(attrs[AMDGPU_PMC_A_LATCH_LAST]);
	sample->elapsed = nla_get_u64(attrs[AMDGPU_PMC_A_ELAPSED]);
	sample->covered = nla_get_u64(attrs[AMDGPU_PMC_A_COVERED]);
	sample->n = nla_memcpy(sample->value, attrs[AMDGPU_PMC_A_VALUES], sizeof(sample->value)) /
		    sizeof(sample->value[0]);
	return 0;
}

int gpu_sample(struct genl *nl, int fd, struct sample *sample)
{
	struct nl_msg *msg = genl_message(nl, AMDGPU_PMC_CMD_SAMPLE, 0);

	nla_put_u32(msg, AMDGPU_PMC_A_FD, fd);
	return genl_request(nl, msg, take_sample, sample);
}
