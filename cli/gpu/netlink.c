// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "lib/alloc.h"
#include "lib/privilege.h"
#include "netlink.h"

/* Holds the longest reply, so that libnl need not peek at each one first. */
#define NETLINK_BUFFER_SIZE	65536

struct netlink {
	struct nl_sock *socket;
	int family;
	char ack[256];

	/* Of the request in flight. */
	int (*parse)(const struct nlmsghdr *reply, void *data);
	void *data;
	int err;
};

struct list {
	void *items;
	unsigned int n;
};

struct sample_reply {
	struct sample *sample;
	__u64 *totals;
	unsigned int n;
};

static __u32 get_u32(const struct nlattr *attr)
{
	return attr && nla_len(attr) >= 4 ? nla_get_u32(attr) : 0;
}

static void get_string(char *text, size_t size, const struct nlattr *attr)
{
	if (attr)
		nla_strlcpy(text, attr, size);
}

static int on_reply(struct nl_msg *msg, void *arg)
{
	struct netlink *netlink = arg;

	if (netlink->parse && !netlink->err)
		netlink->err = netlink->parse(nlmsg_hdr(msg), netlink->data);
	return NL_OK;
}

/* libnl would turn the errno into a code of its own, and drop the extended ack. */
static int on_error(struct sockaddr_nl *from, struct nlmsgerr *error, void *arg)
{
	struct nlmsghdr *header = (void *)error - NLMSG_HDRLEN;
	struct netlink *netlink = arg;

	netlink->err = error->error;
	if (header->nlmsg_flags & NLM_F_ACK_TLVS && header->nlmsg_flags & NLM_F_CAPPED)
		get_string(netlink->ack, sizeof(netlink->ack),
			   nlmsg_find_attr(header, sizeof(*error), NLMSGERR_ATTR_MSG));
	return NL_STOP;
}

static int netlink_connect(struct netlink *netlink)
{
	static const int on = 1;
	int fd;

	errno = 0;
	if (genl_connect(netlink->socket))
		return errno ? -errno : -EIO;
	netlink->family = genl_ctrl_resolve(netlink->socket, AMDGPU_PMC_GENL_NAME);
	if (netlink->family < 0)
		return netlink->family == -NLE_OBJ_NOTFOUND ? -ENOENT : -EIO;

	fd = nl_socket_get_fd(netlink->socket);
	setsockopt(fd, SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(fd, SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	nl_socket_disable_auto_ack(netlink->socket);
	nl_socket_disable_msg_peek(netlink->socket);
	nl_socket_set_msg_buf_size(netlink->socket, NETLINK_BUFFER_SIZE);
	nl_socket_modify_cb(netlink->socket, NL_CB_VALID, NL_CB_CUSTOM, on_reply, netlink);
	nl_socket_modify_err_cb(netlink->socket, NL_CB_CUSTOM, on_error, netlink);
	return 0;
}

int netlink_open(struct netlink **netlink)
{
	int err;

	*netlink = xcalloc(1, sizeof(**netlink));
	(*netlink)->socket = xcheck(nl_socket_alloc());
	err = netlink_connect(*netlink);
	if (err) {
		netlink_close(*netlink);
		*netlink = NULL;
	}
	return err;
}

void netlink_close(struct netlink *netlink)
{
	if (netlink)
		nl_socket_free(netlink->socket);
	free(netlink);
}

const char *netlink_error(const struct netlink *netlink, int err)
{
	return netlink && netlink->ack[0] ? netlink->ack : strerror(-err);
}

static struct nl_msg *netlink_request(const struct netlink *netlink, int cmd, int flags)
{
	struct nl_msg *msg = xcheck(nlmsg_alloc());

	xcheck(genlmsg_put(msg, NL_AUTO_PORT, NL_AUTO_SEQ, netlink->family, 0, flags, cmd,
			   AMDGPU_PMC_GENL_VERSION));
	return msg;
}

/* Frees @msg.  A request has a reply or else an ack, never both, so one receive will do. */
static int netlink_talk(struct netlink *netlink, struct nl_msg *msg,
		       int (*parse)(const struct nlmsghdr *reply, void *data), void *data)
{
	int err;

	netlink->ack[0] = '\0';
	netlink->parse = parse;
	netlink->data = data;
	netlink->err = 0;

	err = nl_send_auto(netlink->socket, msg);
	nlmsg_free(msg);
	if (err >= 0)
		err = nl_recvmsgs_default(netlink->socket);
	if (err >= 0 || netlink->err)
		return netlink->err;
	snprintf(netlink->ack, sizeof(netlink->ack), "%s", nl_geterror(err));
	return -EIO;
}

static int netlink_ask(struct netlink *netlink, int cmd, int attr, __u32 value,
		      int (*parse)(const struct nlmsghdr *reply, void *data), void *data)
{
	struct nl_msg *msg = netlink_request(netlink, cmd, 0);

	nla_put_u32(msg, attr, value);
	return netlink_talk(netlink, msg, parse, data);
}

static void *list_push(struct list *list, size_t size)
{
	list->items = xreallocarray(list->items, list->n + 1, size);
	return memset(list->items + list->n++ * size, 0, size);
}

/* What a newer module adds is passed over, here and below. */
static int parse_block(struct target *target, struct nlattr *nest)
{
	struct nlattr *attrs[__AMDGPU_PMC_BLOCK_A_COUNT];
	struct target_block *block;
	unsigned int id;

	if (nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, NULL))
		return -EPROTO;
	id = get_u32(attrs[AMDGPU_PMC_BLOCK_A_ID]);
	if (id >= ARRAY_SIZE(target->blocks))
		return 0;

	block = &target->blocks[id];
	block->slots = MIN(get_u32(attrs[AMDGPU_PMC_BLOCK_A_SLOTS]), PMC_MAX_SLOTS);
	block->xccs = get_u32(attrs[AMDGPU_PMC_BLOCK_A_XCCS]);
	block->ses = get_u32(attrs[AMDGPU_PMC_BLOCK_A_SES]);
	block->units = get_u32(attrs[AMDGPU_PMC_BLOCK_A_UNITS]);
	nla_memcpy(block->present, attrs[AMDGPU_PMC_BLOCK_A_PRESENT], sizeof(block->present));
	return block->xccs * block->ses * block->units > TARGET_MAX_INSTANCES ? -EPROTO : 0;
}

static int parse_gpu(const struct nlmsghdr *reply, void *data)
{
	struct nlattr *attrs[__AMDGPU_PMC_A_COUNT], *attr;
	struct gpu *gpu = data;
	int left;

	if (nlmsg_parse((void *)reply, GENL_HDRLEN, attrs, ARRAY_SIZE(attrs) - 1, NULL))
		return -EPROTO;

	*gpu = (struct gpu){
		.number = get_u32(attrs[AMDGPU_PMC_A_GPU]),
		.state = get_u32(attrs[AMDGPU_PMC_A_STATE]),
		.pmu_type = get_u32(attrs[AMDGPU_PMC_A_PMU_TYPE]),
		.pmu_cpu = get_u32(attrs[AMDGPU_PMC_A_PMU_CPU]),
		.partition_xccs = get_u32(attrs[AMDGPU_PMC_A_PARTITION_XCCS]),
		.latch_time = get_u32(attrs[AMDGPU_PMC_A_LATCH_TIME]),
		.features = get_u32(attrs[AMDGPU_PMC_A_FEATURES]),
		.target = {
			.xccs = get_u32(attrs[AMDGPU_PMC_A_XCCS]),
			.n_xccs = get_u32(attrs[AMDGPU_PMC_A_XCCS]),
			.ses = get_u32(attrs[AMDGPU_PMC_A_SES]),
			.shs = get_u32(attrs[AMDGPU_PMC_A_SHS]),
			.cu_positions = get_u32(attrs[AMDGPU_PMC_A_CU_POSITIONS]),
			.cus = get_u32(attrs[AMDGPU_PMC_A_CUS]),
			.device = -1,
		},
	};
	get_string(gpu->address, sizeof(gpu->address), attrs[AMDGPU_PMC_A_ADDRESS]);
	get_string(gpu->reason, sizeof(gpu->reason), attrs[AMDGPU_PMC_A_REASON]);
	get_string(gpu->self_test, sizeof(gpu->self_test), attrs[AMDGPU_PMC_A_SELF_TEST]);
	get_string(gpu->arch, sizeof(gpu->arch), attrs[AMDGPU_PMC_A_ARCH]);
	if (gpu->arch[0])
		gpu->target.catalog = target_find_catalog(gpu->arch);

	nlmsg_for_each_attr(attr, reply, GENL_HDRLEN, left) {
		if (nla_type(attr) == AMDGPU_PMC_A_BLOCK && parse_block(&gpu->target, attr))
			return -EPROTO;
		if (nla_type(attr) == AMDGPU_PMC_A_HOLDER && gpu->n_holders < AMDGPU_PMC_MAX_HOLDERS)
			get_string(gpu->holders[gpu->n_holders++], sizeof(gpu->holders[0]), attr);
	}
	return 0;
}

static int parse_next_gpu(const struct nlmsghdr *reply, void *data)
{
	return parse_gpu(reply, list_push(data, sizeof(struct gpu)));
}

static void *list_finish(struct list *list, int err, unsigned int *n)
{
	*n = err ? 0 : list->n;
	if (!err)
		return list->items;
	free(list->items);
	return NULL;
}

int netlink_get_gpus(struct netlink *netlink, struct gpu **gpus, unsigned int *n)
{
	struct nl_msg *msg = netlink_request(netlink, AMDGPU_PMC_CMD_GET_GPU, NLM_F_DUMP);
	struct list list = { };
	int err = netlink_talk(netlink, msg, parse_next_gpu, &list);

	*gpus = list_finish(&list, err, n);
	return err;
}

int netlink_get_gpu(struct netlink *netlink, unsigned int number, struct gpu *gpu)
{
	return netlink_ask(netlink, AMDGPU_PMC_CMD_GET_GPU, AMDGPU_PMC_A_GPU, number, parse_gpu,
			   gpu);
}

static int parse_claims(const struct nlmsghdr *reply, void *data)
{
	struct nlattr *attrs[__AMDGPU_PMC_CLAIM_A_COUNT], *nest;
	struct claim *claim;
	int left;

	nlmsg_for_each_attr(nest, reply, GENL_HDRLEN, left) {
		if (nla_type(nest) != AMDGPU_PMC_A_CLAIM)
			continue;
		if (nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, NULL))
			return -EPROTO;

		claim = list_push(data, sizeof(*claim));
		claim->pid = get_u32(attrs[AMDGPU_PMC_CLAIM_A_PID]);
		claim->class = get_u32(attrs[AMDGPU_PMC_CLAIM_A_CLASS]);
		claim->block = get_u32(attrs[AMDGPU_PMC_CLAIM_A_BLOCK]);
		claim->selector = get_u32(attrs[AMDGPU_PMC_CLAIM_A_EVENT]);
		claim->accum = get_u32(attrs[AMDGPU_PMC_CLAIM_A_ACCUM]);
		claim->slot = -1;
		if (attrs[AMDGPU_PMC_CLAIM_A_SLOT])
			claim->slot = get_u32(attrs[AMDGPU_PMC_CLAIM_A_SLOT]);
		get_string(claim->comm, sizeof(claim->comm), attrs[AMDGPU_PMC_CLAIM_A_COMM]);
	}
	return 0;
}

int netlink_get_claims(struct netlink *netlink, unsigned int gpu, struct claim **claims,
		      unsigned int *n)
{
	struct list list = { };
	int err;

	privilege_raise();
	err = netlink_ask(netlink, AMDGPU_PMC_CMD_GET_CLAIMS, AMDGPU_PMC_A_GPU, gpu, parse_claims,
			 &list);
	privilege_lower();
	*claims = list_finish(&list, err, n);
	return err;
}

static int parse_stats(const struct nlmsghdr *reply, void *data)
{
	struct nlattr *nest = nlmsg_find_attr((void *)reply, GENL_HDRLEN, AMDGPU_PMC_A_STATS);
	struct nlattr *attrs[__AMDGPU_PMC_STAT_COUNT];
	__u64 *stats = data;

	if (!nest || nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, NULL))
		return -EPROTO;
	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++)
		stats[i] = nla_get_u64(attrs[i]);
	return 0;
}

int netlink_get_stats(struct netlink *netlink, unsigned int gpu,
		      __u64 stats[__AMDGPU_PMC_STAT_COUNT])
{
	return netlink_ask(netlink, AMDGPU_PMC_CMD_GET_STATS, AMDGPU_PMC_A_GPU, gpu, parse_stats,
			   stats);
}

static int parse_sample(const struct nlmsghdr *reply, void *data)
{
	struct nlattr *attrs[__AMDGPU_PMC_A_COUNT];
	struct sample_reply *out = data;
	int size = out->n * sizeof(*out->totals);

	if (nlmsg_parse((void *)reply, GENL_HDRLEN, attrs, ARRAY_SIZE(attrs) - 1, NULL) ||
	    !attrs[AMDGPU_PMC_A_VALUES] || nla_len(attrs[AMDGPU_PMC_A_VALUES]) != size)
		return -EPROTO;

	nla_memcpy(out->totals, attrs[AMDGPU_PMC_A_VALUES], size);
	*out->sample = (struct sample){
		.state = get_u32(attrs[AMDGPU_PMC_A_STATE]),
		.latch_first = nla_get_u64(attrs[AMDGPU_PMC_A_LATCH_FIRST]),
		.latch_last = nla_get_u64(attrs[AMDGPU_PMC_A_LATCH_LAST]),
		.elapsed = nla_get_u64(attrs[AMDGPU_PMC_A_ELAPSED]),
		.covered = nla_get_u64(attrs[AMDGPU_PMC_A_COVERED]),
		.gaps = get_u32(attrs[AMDGPU_PMC_A_GAPS]),
		.rings_ran = attrs[AMDGPU_PMC_A_RINGS_RAN],
	};
	return 0;
}

int netlink_sample(struct netlink *netlink, int leader, struct sample *sample, __u64 *totals,
		  unsigned int n)
{
	struct sample_reply out = { .sample = sample, .totals = totals, .n = n };

	return netlink_ask(netlink, AMDGPU_PMC_CMD_SAMPLE, AMDGPU_PMC_A_FD, leader, parse_sample,
			   &out);
}

static int netlink_set_pause(struct netlink *netlink, int cmd, unsigned int gpu, const char *holder)
{
	struct nl_msg *msg = netlink_request(netlink, cmd, NLM_F_ACK);

	nla_put_u32(msg, AMDGPU_PMC_A_GPU, gpu);
	if (holder)
		nla_put_string(msg, AMDGPU_PMC_A_HOLDER, holder);
	else
		nla_put_flag(msg, AMDGPU_PMC_A_FORCE);
	return netlink_talk(netlink, msg, NULL, NULL);
}

int netlink_pause(struct netlink *netlink, unsigned int gpu, const char *holder)
{
	return netlink_set_pause(netlink, AMDGPU_PMC_CMD_PAUSE, gpu, holder);
}

int netlink_resume(struct netlink *netlink, unsigned int gpu, const char *holder)
{
	return netlink_set_pause(netlink, AMDGPU_PMC_CMD_RESUME, gpu, holder);
}
