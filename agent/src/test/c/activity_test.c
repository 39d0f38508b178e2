#include "cuda/activity.h"

#include "base/clock_offset.h"
#include "check.h"
#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "read_back.h"
#include "record/call.h"
#include "record/launches.h"
#include "record/signatures.h"
#include "store/format.h"
#include "store/status.h"

static const uint64_t WALL_NS = 1800000000 * NS_PER_S;

static void report_kernel(uint32_t id, uint64_t begin_ns, int64_t offset_ns, uint64_t latest_ns) {
  static const Signature SIGNATURE = {.id = 1, .category = CATEGORY_LAUNCH};
  Call call = {.signature = &SIGNATURE, .fields = {[FIELD_BEGIN_NS] = 100, [FIELD_CORRELATION_ID] = id}};
  launch_open(&call, cuda_launch_key(id), true);
  const CuptiKernel kernel = {
      .kind = ACTIVITY_KERNEL, .begin_ns = begin_ns, .end_ns = begin_ns + 5, .correlation_id = id};
  cupti_activity_write(&kernel, offset_ns, latest_ns);
}

TEST(an_op_on_the_wall_clock_lies_between_its_call_and_its_report_even_if_the_clock_is_set) {
  open_trace(1, false);
  report_kernel(1, WALL_NS + 300, -(int64_t)WALL_NS, 1000);
  report_kernel(2, WALL_NS + 300, -(int64_t)WALL_NS + 5000, 1000);
  report_kernel(3, WALL_NS + 300, -(int64_t)WALL_NS - 250, 1000);
  report_kernel(4, WALL_NS + 300, -(int64_t)WALL_NS - 5000, 1000);
  CHECK_EQUAL(collect(), 4);
  const uint64_t begins_ns[] = {300, 995, 100, 100};
  for (size_t i = 0; i < COUNT_OF(begins_ns); i++) {
    CHECK_EQUAL(collected[i].fields[FIELD_BEGIN_NS], begins_ns[i]);
    CHECK_EQUAL(collected[i].fields[FIELD_DURATION_NS], 5);
  }
}

static uint64_t wall_now_ns(void) { return now_ns() + WALL_NS; }

TEST(a_clock_offset_is_found) {
  _Atomic int64_t offset_ns = 0;
  clock_offset_measure(&offset_ns, wall_now_ns);
  CHECK(llabs(offset_ns + (int64_t)WALL_NS) < (int64_t)NS_PER_MS);
}

/* CUPTI's side of the buffers, which no machine without a GPU has. */
static CuptiBufferRequest* request;
static CuptiBufferReturn* give_back;
static uint32_t cupti_version;
static bool has_our_clock;

static int tell_version(uint32_t* version) { return *version = cupti_version, 0; }
static int set_clock(uint64_t (*clock)(void)) { return has_our_clock = true, 0; }
static int set_attribute(uint32_t attribute, size_t* size, void* value) { return 0; }
static int register_buffers(CuptiBufferRequest* lend, CuptiBufferReturn* take) {
  return request = lend, give_back = take, 0;
}
static int no_record(uint8_t* buffer, size_t used_bytes, const void** record) { return 1; }
static int none_dropped(void* context, uint32_t stream, size_t* count) { return 0; }

static void open_activity(uint32_t version) {
  open_trace(1, false);
  cupti_version = version;
  cupti = (CuptiFunctions){.version = tell_version,
                           .set_clock = set_clock,
                           .set_attribute = set_attribute,
                           .register_buffers = register_buffers,
                           .next_record = no_record,
                           .dropped_records = none_dropped};
  CHECK_EQUAL(cupti_activity_open(), 0);
}

TEST(cupti_13_0_keeps_its_own_clock) {
  open_activity(130001);
  CHECK(!has_our_clock);
}

TEST(cupti_13_1_gets_the_traces_clock) {
  open_activity(130100);
  CHECK(has_our_clock);
}

TEST(two_buffers_are_large_and_every_one_is_lent_clear) {
  open_activity(130100);
  for (int round = 0; round < 2; round++) {
    uint8_t* buffers[3];
    size_t sizes[3];
    for (int i = 0; i < 3; i++) {
      request(&buffers[i], &sizes[i], &(size_t){0});
      CHECK_EQUAL(sizes[i], i < 2 ? 2 << 20 : 256 << 10);
      CHECK(!buffers[i][0] && !buffers[i][sizes[i] - 1]);
      memset(buffers[i], 1, sizes[i]);
    }
    for (int i = 0; i < 3; i++) give_back(NULL, 0, buffers[i], sizes[i], sizes[i]);
  }
}

static void open_graph_launch(uint32_t id) {
  static const Signature SIGNATURE = {.id = 1, .category = CATEGORY_GRAPH_LAUNCH};
  open_trace(1, false);
  Call call = {.signature = &SIGNATURE, .fields = {[FIELD_BEGIN_NS] = 100, [FIELD_CORRELATION_ID] = 77}};
  launch_open(&call, cuda_launch_key(id), true);
}

TEST(a_child_kernel_is_an_op_of_the_call_that_launched_its_parent) {
  open_graph_launch(1);
  const CuptiChildKernel child = {.kind = ACTIVITY_CHILD_KERNEL,
                                  .begin_ns = 200,
                                  .end_ns = 230,
                                  .grid = {3, 2, 1},
                                  .correlation_id = 1,
                                  .name = "child"};
  cupti_activity_write(&child, 0, 1000);
  CHECK_EQUAL(collect(), 1);
  const uint64_t* fields = collected[0].fields;
  CHECK(fields[FIELD_CORRELATION_ID] == 77 && fields[FIELD_DURATION_NS] == 30 && fields[FIELD_OP_GRID + 1] == 2);
  CHECK(strcmp(defined_text(fields[FIELD_NAME]), "child") == 0);
}

TEST(each_op_of_a_graph_that_cupti_gives_up_is_counted) {
  open_graph_launch(1);
  const CuptiKernel finished = {.kind = ACTIVITY_KERNEL, .begin_ns = 200, .end_ns = 230, .correlation_id = 1};
  const CuptiKernel unfinished = {.kind = ACTIVITY_KERNEL, .correlation_id = 1};
  cupti_activity_write(&unfinished, 0, 1000);
  cupti_activity_write(&finished, 0, 1000);
  cupti_activity_write(&unfinished, 0, 1000);
  CHECK_EQUAL(collect(), 1);
  CHECK_EQUAL(launches_unreported(), 2);
}

TEST(a_peer_copy_has_the_devices_at_its_ends) {
  open_graph_launch(1);
  const CuptiTransfer copy = {.kind = ACTIVITY_PEER_COPY,
                              .begin_ns = 200,
                              .end_ns = 230,
                              .peer = {.from_device = 3, .to_device = 0, .correlation_id = 1}};
  cupti_activity_write(&copy, 0, 1000);
  CHECK_EQUAL(collect(), 1);
  CHECK(collected[0].fields[FIELD_OP_FROM_DEVICE] == 4 && collected[0].fields[FIELD_OP_TO_DEVICE] == 1);
}

TEST(an_op_that_ends_before_it_begins_is_marked_and_counted) {
  open_graph_launch(1);
  cupti_activity_write(&(CuptiKernel){.kind = ACTIVITY_KERNEL, .begin_ns = 230, .end_ns = 200, .correlation_id = 1}, 0,
                       1000);
  CHECK_EQUAL(collect(), 1);
  CHECK(collected[0].fields[FIELD_FLAGS] & FLAG_NO_DURATION && !collected[0].fields[FIELD_DURATION_NS]);
  CHECK_EQUAL(status_get(STATUS_OPS_WITHOUT_DURATION), 1);
}
