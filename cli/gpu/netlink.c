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

/* What to do with the replies to a request. */
struct receiver {
	int (*parse)(const struct receiver *to, struct nlattr **attrs);
	void *result;			/* a struct, or the address of an array */
	unsigned int *n;		/* the length of that array, or of totals */
	__u64 *totals;
	const struct nlmsghdr *reply;	/* for attributes that repeat */
};

struct netlink {
	struct nl_sock *socket;
	int family;
	char ack[256];

	/* Of the request in flight. */
	struct receiver receiver;
	int err;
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

/* What a newer module adds is passed over, here and below. */
static int on_reply(struct nl_msg *msg, void *arg)
{
	struct nlattr *attrs[__AMDGPU_PMC_A_COUNT];
	struct netlink *netlink = arg;

	netlink->receiver.reply = nlmsg_hdr(msg);
	if (nlmsg_parse(nlmsg_hdr(msg), GENL_HDRLEN, attrs, ARRAY_SIZE(attrs) - 1, NULL))
		netlink->err = -EPROTO;
	if (netlink->receiver.parse && !netlink->err)
		netlink->err = netlink->receiver.parse(&netlink->receiver, attrs);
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

int netlink_open(struct netlink **result)
{
	struct netlink *netlink = xcalloc(1, sizeof(*netlink));
	static const int on = 1;
	int fd;

	*result = netlink;
	netlink->socket = xcheck(nl_socket_alloc());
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
static int netlink_talk(struct netlink *netlink, struct nl_msg *msg, struct receiver receiver)
{
	int err;

	netlink->ack[0] = '\0';
	netlink->receiver = receiver;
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

static int netlink_ask(struct netlink *netlink, int cmd, __u32 subject, struct receiver receiver)
{
	struct nl_msg *msg = netlink_request(netlink, cmd, 0);

	nla_put_u32(msg, cmd == AMDGPU_PMC_CMD_SAMPLE ? AMDGPU_PMC_A_FD : AMDGPU_PMC_A_GPU,
		    subject);
	return netlink_talk(netlink, msg, receiver);
}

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

static int parse_gpu(const struct receiver *to, struct nlattr **attrs)
{
	struct gpu *gpu = to->n ? PUSH(*(struct gpu **)to->result, *to->n) : to->result;
	struct nlattr *attr;
	int left;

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

	nlmsg_for_each_attr(attr, to->reply, GENL_HDRLEN, left) {
		if (nla_type(attr) == AMDGPU_PMC_A_BLOCK && parse_block(&gpu->target, attr))
			return -EPROTO;
		if (nla_type(attr) == AMDGPU_PMC_A_HOLDER && gpu->n_holders < AMDGPU_PMC_MAX_HOLDERS)
			get_string(gpu->holders[gpu->n_holders++], sizeof(gpu->holders[0]), attr);
	}
	return 0;
}

int netlink_get_gpus(struct netlink *netlink, struct gpu **gpus, unsigned int *n)
{
	int err;

	*gpus = NULL;
	*n = 0;
	err = netlink_talk(netlink, netlink_request(netlink, AMDGPU_PMC_CMD_GET_GPU, NLM_F_DUMP),
			   (struct receiver){ .parse = parse_gpu, gpus, n });
	*n = err ? 0 : *n;
	return err;
}

int netlink_get_gpu(struct netlink *netlink, unsigned int number, struct gpu *gpu)
{
	return netlink_ask(netlink, AMDGPU_PMC_CMD_GET_GPU, number,
			   (struct receiver){ .parse = parse_gpu, gpu });
}

static int parse_claims(const struct receiver *to, struct nlattr **outer)
{
	struct nlattr *attrs[__AMDGPU_PMC_CLAIM_A_COUNT], *nest;
	struct claim *claim;
	int left;

	nlmsg_for_each_attr(nest, to->reply, GENL_HDRLEN, left) {
		if (nla_type(nest) != AMDGPU_PMC_A_CLAIM)
			continue;
		if (nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, NULL))
			return -EPROTO;

		claim = PUSH(*(struct claim **)to->result, *to->n);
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
	int err;

	*claims = NULL;
	*n = 0;
	privilege_raise();
	err = netlink_ask(netlink, AMDGPU_PMC_CMD_GET_CLAIMS, gpu,
			  (struct receiver){ .parse = parse_claims, claims, n });
	privilege_lower();
	*n = err ? 0 : *n;
	return err;
}

static int parse_stats(const struct receiver *to, struct nlattr **outer)
{
	struct nlattr *attrs[__AMDGPU_PMC_STAT_COUNT], *nest = outer[AMDGPU_PMC_A_STATS];
	__u64 *stats = to->result;

	if (!nest || nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, NULL))
		return -EPROTO;
	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++)
		stats[i] = nla_get_u64(attrs[i]);
	return 0;
}

int netlink_get_stats(struct netlink *netlink, unsigned int gpu,
		      __u64 stats[__AMDGPU_PMC_STAT_COUNT])
{
	return netlink_ask(netlink, AMDGPU_PMC_CMD_GET_STATS, gpu,
			   (struct receiver){ .parse = parse_stats, stats });
}

static int parse_sample(const struct receiver *to, struct nlattr **attrs)
{
	int size = *to->n * sizeof(*to->totals);

	if (!attrs[AMDGPU_PMC_A_VALUES] || nla_len(attrs[AMDGPU_PMC_A_VALUES]) != size)
		return -EPROTO;
	nla_memcpy(to->totals, attrs[AMDGPU_PMC_A_VALUES], size);
	*(struct sample *)to->result = (struct sample){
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
	return netlink_ask(netlink, AMDGPU_PMC_CMD_SAMPLE, leader,
			   (struct receiver){ .parse = parse_sample, sample, &n, totals });
}

int netlink_set_pause(struct netlink *netlink, unsigned int gpu, bool pause, const char *holder)
{
	int cmd = pause ? AMDGPU_PMC_CMD_PAUSE : AMDGPU_PMC_CMD_RESUME;
	struct nl_msg *msg = netlink_request(netlink, cmd, NLM_F_ACK);

	nla_put_u32(msg, AMDGPU_PMC_A_GPU, gpu);
	if (holder)
		nla_put_string(msg, AMDGPU_PMC_A_HOLDER, holder);
	else
		nla_put_flag(msg, AMDGPU_PMC_A_FORCE);
	return netlink_talk(netlink, msg, (struct receiver){ });
}
