/* What the functions of faults.h do when faults.go calls them. */

static ft_status idle_ft_use_provider(const ft_provider_table *table, ft_provider *provider, int *sum) {
  int32_t rank = 0, count = 0;
  uint8_t id[128] = {0};
  ft_status status = table->place(provider, &rank, &count);
  if (status == FT_OK) status = table->exchange(provider, (ft_span){id, sizeof id});
  table->destroy(provider);
  *sum = 1000 * rank + count;
  for (size_t i = 0; i < sizeof id; i++) *sum += id[i];
  return status;
}

static uint64_t dirty_byte_0(void) { return 0xa5a5a5a5a5a5a500ull; }
static uint64_t dirty_byte_7(void) { return 0xa5a5a5a5a5a5a507ull; }
static uint64_t dirty_short(void) { return 0x5a5a5a5a5a5afffeull; }
static uint64_t dirty_int_0(void) { return 0xa5a5a5a500000000ull; }
static int widened_sum(int a, int b, int c, int d, int e) { return a + b + c + d + e; }

static void idle_ft_get_dirty_table(ft_dirty_table *table) {
  *table = (ft_dirty_table){(void *)dirty_byte_0, (void *)dirty_byte_7, (void *)dirty_short, (void *)dirty_int_0,
                            (void *)widened_sum};
}
