/* SPDX-License-Identifier: GPL-2.0 */
/* The registers that RDNA chips add or move, under their names in amdgpu's headers. */
#ifndef BOARD_RDNA_H
#define BOARD_RDNA_H

#include "chip/registers.h"

/* The core's first segment starts lower than gfx9's, and most registers keep their addresses. */
#define NAVI0(offset)			(0x1260 + (offset))

/* A second window on the registers beyond the BAR, from RDNA 3. */
#define RSMU_INDEX			0x14
#define RSMU_DATA			0x15

#define MP0_C2PMSG_81			MP(0x91)	/* not 0 while the PSP runs */
#define SMU_DEBUG_RESPONSE		MP(0x276)	/* MP1_C2PMSG_54 */
#define SMU_DEBUG_MESSAGE		MP(0x28b)	/* MP1_C2PMSG_75 */
#define   SMU_OK			0x01
#define   SMU_FAILED			0xff

#define CC_GC_SA_UNIT_DISABLE		NAVI0(0xfe9)
#define   SA_DISABLE			GENMASK_ULL(23, 8)
#define GB_ADDR_CONFIG			NAVI0(0x13de)
#define NAVI_HQD_FIRST			NAVI0(0x1fa9)
#define CGTS_TCC_DISABLE		GC1(0x5006)
#define   HI_TCC_DISABLE		GENMASK_ULL(15, 8)
#define   TCC_DISABLE			GENMASK_ULL(31, 16)
#define CP_PFP_IC_OP_CNTL		GC1(0x5843)
#define CP_ME_IC_OP_CNTL		GC1(0x5847)
#define   CACHE_INVALIDATED		BIT(1)
#define   CACHE_PRIMED			BIT(5)
#define NAVI_MEC_HALT			BIT(30)

#define GFX10_CP_MEC_CNTL		NAVI0(0xf55)
#define GFX10_CP_CE_IC_OP_CNTL		GC1(0x584b)
#define GFX10_CP_CPC_IC_OP_CNTL		GC1(0x584f)

#define GFX11_GRBM_GFX_CNTL		GC1(0x900)
#define GFX11_CP_MES_GP3_LO		GC1(0x2849)	/* the version of MES */
#define GFX11_CP_MEC_RS64_CNTL		GC1(0x2904)
#define GFX11_CP_MEC_DC_OP_CNTL		GC1(0x290c)
#define GFX11_CP_CPC_IC_OP_CNTL		GC1(0x297a)
#define GFX11_CP_GFX_RS64_DC_OP_CNTL	GC1(0x2a09)
#define GFX11_IMU_GFX_RESET_CTRL	GC1(0x40bc)

/* Where an APU's VRAM lies in physical memory, by each of its two hubs. */
#define GCMC_VM_FB_OFFSET		NAVI0(0x15a7)
#define MMMC_VM_FB_OFFSET		MMHUB(0x9d7)

#define GFX12_SDMA_STATUS(engine)	NAVI0(0x24 + 0x600 * (engine))
#define   SDMA_IDLE			BIT(0)
#define   SDMA_UCODE_INIT_DONE		BIT(27)
#define GFX12_SDMA_IC_OP_CNTL(engine)	GC1(0x5892 + 0x20 * (engine))
/* From an SDMA engine's base */
#define GFX12_SDMA_RPTR_ADDR_LO		0x87
#define GFX12_SDMA_DOORBELL_OFFSET	0x91

#endif /* BOARD_RDNA_H */
