// An HSA runtime with three agents, 1 to 3, and the loader's extension table.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { INVALID_ARGUMENT = 0x1001 };
typedef struct { uint64_t handle; } handle;

int hsa_status_string(int status, const char **text) { *text = "as the runtime puts it"; return 0; }
int64_t hsa_signal_load_relaxed(handle signal) { return -(int64_t)signal.handle; }

int hsa_iterate_agents(int (*callback)(handle, void *), void *data) {
	int status = 0;
	for (uint64_t i = 1; i <= 3 && !status; i++) status = callback((handle){i}, data);
	return status;
}

int hsa_agent_get_info(handle agent, int attribute, void *value) {
	switch (attribute) {
	case 0: memset(value, 'a', 64); return 0; // A name that fills its array has no NUL.
	case 7: memcpy(value, (uint16_t[]){1024, 512, 64}, 6); return 0;
	case 0xA000: *(uint32_t *)value = 0x7400 + agent.handle; return 0;
	default: return INVALID_ARGUMENT;
	}
}

int hsa_isa_get_info_alt(handle isa, int attribute, void *value) {
	if (attribute == 0) *(uint32_t *)value = 6;
	else memcpy(value, "gfx942", 6);
	return 0;
}

static int query_host_address(const char *device, const char **host) { *host = device + 1; return device ? 0 : INVALID_ARGUMENT; }

int hsa_system_get_major_extension_table(uint16_t extension, uint16_t major, size_t length, void *table) {
	void *full[16] = {query_host_address};
	if (extension != 0x201) return INVALID_ARGUMENT;
	memcpy(table, full, length < sizeof full ? length : sizeof full);
	return 0;
}
