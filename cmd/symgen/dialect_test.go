package main

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func TestBuiltinDialects(t *testing.T) {
	for name, c := range map[string]struct {
		table, lib, symbols, method string
		flags                       []string
	}{
		"cuda": {table: "IREE_CU_PFN_DECL(cuMemFree, CUdeviceptr)\nCU_PFN_DECL(cuInit, unsigned)",
			lib: "cuda", symbols: "cuMemFree=cuMemFree_v2 cuInit", method: "MemFree(dptr DevicePtr) error"},
		"names only": {table: "CU_PFN_DECL(cuInit)\nCU_PFN_DECL(cuCtxCreate)",
			lib: "cuda", symbols: "cuInit cuCtxCreate=cuCtxCreate_v2", method: "CtxCreate(pctx *Context, flags uint32, dev Device) error"},
		"nccl": {table: `IREE_NCCL_PFN_DECL(ncclGroupEnd)
			IREE_NCCL_PFN_DECL(ncclBcast, void*, size_t, ncclDataType_t, int, ncclComm_t, hipStream_t)
			IREE_NCCL_PFN_DECL_STR_RETURN(ncclGetErrorString, ncclResult_t)
			NCCL_PFN_DECL(ncclCommAbort, ncclComm_t)
			NCCL_PFN_DECL_STR_RETURN(ncclGetLastError, ncclComm_t)`,
			lib: "nccl", symbols: "ncclGroupEnd ncclBcast ncclGetErrorString ncclCommAbort ncclGetLastError", method: "GetErrorString(result Result) *byte"},
		"hip": {table: `IREE_HAL_HIP_REQUIRED_PFN_DECL(hipFree, void *)
			IREE_HAL_HIP_OPTIONAL_PFN_DECL(hipInit, unsigned)
			IREE_HAL_HIP_REQUIRED_PFN_STR_DECL(hipGetErrorName, hipError_t)
			IREE_HAL_HIP_OPTIONAL_PFN_STR_DECL(hipGetErrorString, hipError_t)
			IREE_HIP_PFN_DECL(hipSetDevice, int)
			IREE_HIP_PFN_STR_DECL(hipApiName, uint32_t)`,
			lib: "hip", symbols: "hipFree hipInit? hipGetErrorName hipGetErrorString? hipSetDevice hipApiName", method: "Init(flags uint32) error"},
		"hsa": {table: `IREE_HAL_AMDGPU_LIBHSA_PFN(TRACE_ALWAYS, hsa_status_t, hsa_init, DECL(), ARGS())
			IREE_HAL_AMDGPU_LIBHSA_PFN(TRACE_SIGNALS, void, hsa_signal_store_relaxed,
				DECL(hsa_signal_t signal, hsa_signal_value_t value), ARGS(signal, value))`,
			lib: "hsa", symbols: "hsa_init hsa_signal_store_relaxed", method: "SignalStoreRelaxed(signal Signal, value SignalValue) {"},
		"typedefs amid other C": {table: `#include <hsa/hsa.h>
			#include <not/here.h>
			#include "hsa/hsa_ext_amd.h"
			typedef hsa_status_t (*PFN_hsa_shut_down)();
			#define DECLARE_ROCM_PFN_EXTERN(symbol) extern PFN_##symbol pfn_##symbol
			static inline int ready(void) { return 1; }
			DECLARE_ROCM_PFN_EXTERN(hsa_shut_down);
			DECLARE_ROCM_PFN(hsa_init);`,
			lib: "hsa", symbols: "hsa_shut_down hsa_init", method: "ShutDown() error"},
		"data symbols": {table: `MPI_PFN_DECL(MPI_Comm_size, IREE_MPI_Comm comm, int *size)
			#if IREE_MPI_TYPES_ARE_POINTERS
			MPI_PFN_DECL(ompi_mpi_byte)
			#endif`,
			lib: "mpi", symbols: "MPI_Comm_size ompi_mpi_byte", method: "CommSize(comm Comm, size *int32) error"},
		"the snapshot's version": {table: versioned, lib: "cuda", symbols: "cuCtxCreate=cuCtxCreate_v3 cuInit", method: "numParams int32"},
		"a version from -D": {table: versioned, flags: []string{"-DCUDA_VERSION=11000"},
			lib: "cuda", symbols: "cuCtxCreate=cuCtxCreate_v2", method: "CtxCreate(pctx *Context, flags uint32, dev Device) error"},
	} {
		t.Run(name, func(t *testing.T) {
			scratch(t, files{"t.h": c.table})
			lacks(t, symgen(t, exitDone, append(c.flags, "--table", "t.h", "-o", "out")...).stderr, "warning")
			equal(t, "symbols", symbolsOf(t, "out/"+c.lib), strings.Fields(c.symbols))
			contains(t, read(t, "out/"+c.lib+"/raw.go"), c.method)
		})
	}
}

const versioned = `#if CUDA_VERSION >= 11040
DECLARE_CUDA_PFN_EXTERN(cuCtxCreate, 11040);
#  if CUDART_VERSION >= 12000
DECLARE_CUDA_PFN(cuInit, 2000);
#  endif
#else
DECLARE_CUDA_PFN_EXTERN(cuCtxCreate, 3020);
#endif
`

func TestMacroFlag(t *testing.T) {
	for _, c := range []struct{ macro, table, symbols string }{
		{"FN(ret, name, params)", "FN(void, toyDestroy, (toy_counter_t))", "toyDestroy"},
		{"FN(_, name, params...) optional", "FN(7, toyCreate, toy_counter_t *, toy_range)", "toyCreate?"},
		{"FN(name, params) returns const char *", "FN(toyText, DECL(toy_status s))", "toyText"},
		{"FN(name)", "FN(toyAdd) FN(toyText)", "toyAdd toyText"},
		{"FN(name, symbol)", "FN(describe, toyText)", "describe=toyText"},
		{"_(name)", "#define TOY_LIST(_) \\\n _(toyAdd) \\\n _(toyText)\n", "toyAdd toyText"},
	} {
		t.Run(c.macro, func(t *testing.T) {
			scratch(t, files{"t.h": c.table})
			out := symgen(t, exitDone, testdata("libraries/toy"), "--table", "t.h", "--macro", c.macro, "-o", "out")
			lacks(t, out.stderr, "warning")
			equal(t, "symbols", symbolsOf(t, "out"), strings.Fields(c.symbols))
		})
	}
}

func TestUnknownMacroProposesOneThatWorks(t *testing.T) {
	scratch(t, files{"t.h": "MY_FN(CUresult, cuInit, (unsigned int))\nMY_FN(CUresult, cuMemFree, (CUdeviceptr))\n"})
	const proposal = "MY_FN(ret, name, params)"
	contains(t, symgen(t, exitInput, "--table", "t.h", "-o", "out").stderr, "t.h:1:1: ", "--macro '"+proposal+"'")
	symgen(t, exitDone, "--table", "t.h", "--macro", proposal, "-o", "out")
	equal(t, "symbols", symbolsOf(t, "out/cuda"), []string{"cuInit", "cuMemFree=cuMemFree_v2"})
}

func TestTableServesAsItsOwnHeader(t *testing.T) {
	scratch(t, files{"t.h": "#include <toy.h>\nSYMGEN_REQUIRED(toy_status, toyCreate, (toy_counter_t *, toy_range))"})
	symgen(t, exitDone, "--table", "t.h", "-I", testdata("libraries/toy"), "--prefix", "toy", "--status", "toy_status", "--soname", "x", "-o", "out")
	contains(t, read(t, "out/raw.go"), "Create(counter *Counter, rangeArg Range) error")
}

const cleanTable = `IREE_CU_PFN_DECL(cuMemAlloc, CUdeviceptr*, size_t)
IREE_CU_PFN_DECL(cuCtxSynchronize)
IREE_NCCL_PFN_DECL(ncclCommCount, const ncclComm_t, int*)
`

func TestMixedTable(t *testing.T) {
	scratch(t, files{"t.h": cleanTable, "stray.h": cleanTable + "SYMGEN_REQUIRED(int, other, (void))"})
	contains(t, symgen(t, exitDone, "--table", "t.h", "-o", "out").stdout, "cuda: 2 functions", "nccl: 1 function")
	symgen(t, exitDone, "--table", "t.h", "--lib", "nccl", "-o", "only/nccl")
	equal(t, "the package with --lib", tree(t, "only/nccl"), tree(t, "out/nccl"))
	contains(t, symgen(t, exitInput, "--table", "t.h", "--lib", "hsa", "-o", "hsa").stderr, "no entries")
	contains(t, symgen(t, exitInput, "--table", "stray.h", "-o", "stray").stderr, "stray.h:4:1: other belongs to no built-in library")
	absent(t, "stray")
}

func utf16Of(text string, bigEndian bool) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

// savedForms returns a text as editors save it. comment starts a comment in its language.
func savedForms(text, comment string) files {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return files{
		"crlf": crlf, "bom": "\ufeff" + text, "utf16le": utf16Of(crlf, false), "utf16be": utf16Of(text, true),
		"latin1": comment + " \xa9 Ren\xe9\n" + text, "no final newline": strings.TrimSpace(text),
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	scratch(t, files{"t.h": cleanTable})
	symgen(t, exitDone, "--table", "t.h", "-o", "want")
	forms := savedForms(cleanTable, "//")
	for name, change := range map[string][]string{
		"tabs":       {" ", "\t"},
		"semicolons": {")\n", ");\n"},
		"comments":   {", ", ", /* a, (b */ // c)\n"},
		"names":      {"*,", "* address,", "size_t", "size_t n", "int*", "int *n"},
		"void":       {"Synchronize)", "Synchronize, void)"},
		"bars":       {"IREE", "| IREE", ")\n", ")   |\n"},
	} {
		forms[name] = strings.NewReplacer(change...).Replace(cleanTable)
	}
	for name, text := range forms {
		dir := "données de Zoë/" + name
		files{dir + "/ma table é.h": text}.write(t, ".")
		symgen(t, exitDone, "--table", dir+"/ma table é.h", "-o", dir+"/out")
		equal(t, name, tree(t, dir+"/out"), tree(t, "want"))
	}
}

func TestHeadersAndManifestsAsPeopleSaveThem(t *testing.T) {
	scratch(t, nil)
	toy := tree(t, testdata("libraries/toy"))
	symgen(t, exitDone, testdata("libraries/toy"), "--docs", "-o", "want")
	headers := savedForms(toy["toy.h"], "//")
	for name, manifest := range savedForms(toy["symgen.toml"], "#") {
		files{"symgen.toml": manifest, "toy.h": headers[name]}.write(t, name)
		symgen(t, exitDone, name, "--docs", "-o", name+"/out")
		equal(t, name, tree(t, name+"/out"), tree(t, "want"))
	}
}
