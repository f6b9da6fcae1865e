// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family: requests, who may make them, and their replies. */
#include <linux/ctype.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/xarray.h>
#include <net/genetlink.h>

#include "describe.h"
#include "family.h"
#include "perf/gpu.h"
#include "perf/permission.h"
#include "sample.h"
#include "sched/pause.h"

/* Enough for a reply but for its claims or values.  A GPU with every block takes 2.5 KiB. */
#define REPLY_SIZE	NLMSG_DEFAULT_SIZE
#define SAMPLE_SIZE	256

typedef int (*describe_fn)(struct sk_buff *skb, struct pmc_gpu *gpu);

static struct genl_family family;

static struct pmc_gpu *requested_gpu(struct genl_info *info)
{
	struct nlattr *attr = info->attrs[AMDGPU_PMC_A_GPU];
	struct pmc_gpu *gpu;

	if (!attr) {
		GENL_SET_ERR_MSG(info, "the request names no GPU");
		return ERR_PTR(-EINVAL);
	}

	gpu = xa_load(&pmc_gpus, nla_get_u32(attr));
	if (!gpu) {
		NL_SET_ERR_MSG_ATTR(info->extack, attr, "there is no GPU with this number");
		return ERR_PTR(-ENODEV);
	}
	return gpu;
}

/* Every reply starts with the GPU's number. */
static struct sk_buff *begin_reply(struct genl_info *info, size_t size, unsigned int id, void **header)
{
	struct sk_buff *skb = genlmsg_new(size, GFP_KERNEL);

	if (!skb)
		return NULL;

	*header = genlmsg_put_reply(skb, info, &family, 0, info->genlhdr->cmd);
	if (*header && !nla_put_u32(skb, AMDGPU_PMC_A_GPU, id))
		return skb;

	nlmsg_free(skb);
	return NULL;
}

static int end_reply(struct genl_info *info, struct sk_buff *skb, void *header, int err)
{
	if (err) {
		nlmsg_free(skb);
		return err;
	}

	genlmsg_end(skb, header);
	return genlmsg_reply(skb, info);
}

static int reply_about_gpu(struct genl_info *info, describe_fn describe)
{
	struct pmc_gpu *gpu = requested_gpu(info);
	size_t size = REPLY_SIZE;
	struct sk_buff *skb;
	void *header = NULL;
	int err;

	if (IS_ERR(gpu))
		return PTR_ERR(gpu);

	mutex_lock(&gpu->hw.mutex);
	if (describe == pmc_describe_claims)
		size += pmc_describe_claims_size(gpu);
	skb = begin_reply(info, size, gpu->hw.id, &header);
	err = skb ? describe(skb, gpu) : -ENOMEM;
	mutex_unlock(&gpu->hw.mutex);

	return end_reply(info, skb, header, err);
}

static int get_gpu(struct sk_buff *request, struct genl_info *info)
{
	return reply_about_gpu(info, pmc_describe_gpu);
}

static int dump_gpu(struct sk_buff *skb, struct netlink_callback *cb, struct pmc_gpu *gpu)
{
	void *header;
	int err;

	header = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &family,
			     NLM_F_MULTI, AMDGPU_PMC_CMD_GET_GPU);
	if (!header)
		return -EMSGSIZE;

	mutex_lock(&gpu->hw.mutex);
	err = nla_put_u32(skb, AMDGPU_PMC_A_GPU, gpu->hw.id) ?: pmc_describe_gpu(skb, gpu);
	mutex_unlock(&gpu->hw.mutex);

	if (err)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return err;
}

static int dump_gpus(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct pmc_gpu *gpu;
	unsigned long id;
	int err = 0;

	xa_for_each_start(&pmc_gpus, id, gpu, cb->args[0]) {
		err = dump_gpu(skb, cb, gpu);
		if (err)
			break;
		cb->args[0] = id + 1;
	}
	return skb->len ?: err;
}

static int get_stats(struct sk_buff *request, struct genl_info *info)
{
	return reply_about_gpu(info, pmc_describe_stats);
}

static int get_claims(struct sk_buff *request, struct genl_info *info)
{
	int err = pmc_permission(NULL);

	if (err) {
		GENL_SET_ERR_MSG(info, "only those who may open CPU-wide perf events see who has");
		return err;
	}
	return reply_about_gpu(info, pmc_describe_claims);
}

static int sample(struct sk_buff *request, struct genl_info *info)
{
	struct nlattr *fd = info->attrs[AMDGPU_PMC_A_FD];
	struct pmc_sample result;
	struct sk_buff *skb;
	void *header = NULL;
	int err;

	if (!fd) {
		GENL_SET_ERR_MSG(info, "the request has no descriptor");
		return -EINVAL;
	}

	err = pmc_sample_take(nla_get_u32(fd), &result);
	if (err == -EBADF)
		NL_SET_ERR_MSG_ATTR(info->extack, fd, "this is not the leader of an on_request group");
	if (err)
		return err;

	skb = begin_reply(info, SAMPLE_SIZE + result.n_values * sizeof(u64), result.gpu, &header);
	err = skb ? pmc_describe_sample(skb, &result) : -ENOMEM;
	kvfree(result.values);
	return end_reply(info, skb, header, err);
}

/* Both the sender and whoever opened the socket, as for any privileged netlink request. */
static struct pmc_gpu *gpu_to_pause(struct sk_buff *request, struct genl_info *info)
{
	if (!netlink_capable(request, CAP_PERFMON) && !netlink_capable(request, CAP_SYS_ADMIN)) {
		GENL_SET_ERR_MSG(info, "pausing and resuming affect other users, and need CAP_PERFMON");
		return ERR_PTR(-EPERM);
	}
	return requested_gpu(info);
}

/* It ends up in terminals and logs. */
static const char *requested_holder(struct genl_info *info)
{
	struct nlattr *attr = info->attrs[AMDGPU_PMC_A_HOLDER];
	const char *holder = attr ? nla_data(attr) : "", *c;

	for (c = holder; isascii(*c) && isprint(*c); c++)
		;
	if (!*c && c != holder)
		return holder;

	NL_SET_ERR_MSG_ATTR(info->extack, attr, "a holder's name is needed, in printable ASCII");
	return NULL;
}

static int pause(struct sk_buff *request, struct genl_info *info)
{
	struct pmc_gpu *gpu = gpu_to_pause(request, info);
	const char *holder;
	int err;

	if (IS_ERR(gpu))
		return PTR_ERR(gpu);
	holder = requested_holder(info);
	if (!holder)
		return -EINVAL;

	mutex_lock(&gpu->hw.mutex);
	err = pmc_pause(&gpu->sched, holder);
	mutex_unlock(&gpu->hw.mutex);

	if (err)
		GENL_SET_ERR_MSG(info, "the GPU has as many pauses as it can have; resume one");
	return err;
}

static int resume(struct sk_buff *request, struct genl_info *info)
{
	struct pmc_gpu *gpu = gpu_to_pause(request, info);
	const char *holder = NULL;
	int err;

	if (IS_ERR(gpu))
		return PTR_ERR(gpu);
	if (!info->attrs[AMDGPU_PMC_A_FORCE]) {
		holder = requested_holder(info);
		if (!holder)
			return -EINVAL;
	}

	mutex_lock(&gpu->hw.mutex);
	err = holder ? pmc_resume(&gpu->sched, holder) : pmc_resume_by_force(&gpu->sched);
	mutex_unlock(&gpu->hw.mutex);

	if (err && holder)
		GENL_SET_ERR_MSG(info, "this holder has not paused the GPU");
	else if (err)
		GENL_SET_ERR_MSG(info, "the GPU could not be woken to take its counters");
	return err;
}

#define HOLDER_POLICY	{ .type = NLA_NUL_STRING, .len = AMDGPU_PMC_HOLDER_LEN }

static const struct nla_policy gpu_policy[] = {
	[AMDGPU_PMC_A_GPU] = { .type = NLA_U32 },
};

static const struct nla_policy sample_policy[] = {
	[AMDGPU_PMC_A_FD] = { .type = NLA_U32 },
};

static const struct nla_policy pause_policy[] = {
	[AMDGPU_PMC_A_GPU] = { .type = NLA_U32 },
	[AMDGPU_PMC_A_HOLDER] = HOLDER_POLICY,
};

static const struct nla_policy resume_policy[] = {
	[AMDGPU_PMC_A_GPU] = { .type = NLA_U32 },
	[AMDGPU_PMC_A_HOLDER] = HOLDER_POLICY,
	[AMDGPU_PMC_A_FORCE] = { .type = NLA_FLAG },
};

#define POLICY(table)	.policy = (table), .maxattr = ARRAY_SIZE(table) - 1

static const struct genl_ops ops[] = {
	{ .cmd = AMDGPU_PMC_CMD_GET_GPU, .doit = get_gpu, .dumpit = dump_gpus, POLICY(gpu_policy) },
	{ .cmd = AMDGPU_PMC_CMD_SAMPLE, .doit = sample, POLICY(sample_policy) },
	{ .cmd = AMDGPU_PMC_CMD_GET_STATS, .doit = get_stats, POLICY(gpu_policy) },
	{ .cmd = AMDGPU_PMC_CMD_GET_CLAIMS, .doit = get_claims, POLICY(gpu_policy) },
	{ .cmd = AMDGPU_PMC_CMD_PAUSE, .doit = pause, POLICY(pause_policy) },
	{ .cmd = AMDGPU_PMC_CMD_RESUME, .doit = resume, POLICY(resume_policy) },
};

static struct genl_family family __ro_after_init = {
	.name = AMDGPU_PMC_GENL_NAME,
	.version = AMDGPU_PMC_GENL_VERSION,
	.module = THIS_MODULE,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
	.netnsok = true,		/* monitors run in containers */
	.parallel_ops = true,		/* a long sample must not hold up all of genetlink */
};

int __init pmc_netlink_init(void)
{
	return genl_register_family(&family);
}

void pmc_netlink_exit(void)
{
	genl_unregister_family(&family);
}
