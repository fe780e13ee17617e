// An NVTX tool that prints each call that it gets. It needs no toolkit.
#include <cstdint>
#include <cstdio>
#include <string>

namespace {

struct Event {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved;
  union { int64_t integer; double real; } payload;
  int32_t messageType;
  const char* message;
};

struct SyncAttributes {
  uint16_t version, size;
  int32_t messageType;
  const char* message;
};

struct Callbacks {
  size_t size;
  int (*functionTable)(int module, void**** table, unsigned* size);
};

template <class... Values> std::string format(const char* pattern, Values... values) {
  char text[256];
  snprintf(text, sizeof text, pattern, values...);
  return text;
}

template <class T> std::string name(const T* attributes) {
  bool valid = attributes->version == 3 && attributes->size == sizeof(T) && attributes->messageType == 1;
  return valid ? format("'%s'", attributes->message) : "malformed";
}

std::string describe(const Event* event) {
  return name(event) + (event->category ? format(" category %u", event->category) : "") +
         (event->colorType == 1 ? format(" color %x", event->color) : "") +
         (event->payloadType == 2 ? format(" long %ld", event->payload.integer) : "") +
         (event->payloadType == 3 ? format(" double %g", event->payload.real) : "");
}

void say(const std::string& call) {
  printf("nvtx %s\n", call.c_str());
  fflush(stdout);
}

// For a call that gives a handle.
long create(const std::string& call) {
  static long handles = 0;
  say(call + format(" = %ld", ++handles));
  return handles;
}

}  // namespace

extern "C" int InitializeInjectionNvtx2(const void* (*exportTable)(uint32_t)) {
  auto callbacks = static_cast<const Callbacks*>(exportTable(1));
  void*** table;
  unsigned size;
  auto open = [&](int module) { return callbacks->functionTable(module, &table, &size); };
  auto set = [&](unsigned id, auto function) { if (id < size) *table[id] = (void*) +function; };

  if (callbacks->size < sizeof(Callbacks) || open(99) || !open(1)) return 0;
  set(1, [](const Event* e) { say("mark " + describe(e)); });
  set(4, [](const Event* e) { return create("start " + describe(e)); });
  set(7, [](long id) { say(format("end %ld", id)); });
  set(8, [](const Event* e) { say("push " + describe(e)); return 0; });
  set(11, []() { say("pop"); return 0; });

  if (!open(5)) return 0;
  set(1, [](long domain, const Event* e) { say(format("%ld mark ", domain) + describe(e)); });
  set(2, [](long domain, const Event* e) { return create(format("%ld start ", domain) + describe(e)); });
  set(3, [](long domain, long id) { say(format("%ld end %ld", domain, id)); });
  set(4, [](long domain, const Event* e) { say(format("%ld push ", domain) + describe(e)); return 0; });
  set(5, [](long domain) { say(format("%ld pop", domain)); return 0; });
  set(12, [](const char* text) { return create(format("create '%s'", text)); });
  set(14, [](long domain) { say(format("destroy %ld", domain)); });

  if (!open(6)) return 0;
  set(1, [](long domain, const SyncAttributes* a) { return create(format("%ld sync ", domain) + name(a)); });
  set(2, [](long sync) { say(format("destroy sync %ld", sync)); });
  set(3, [](long sync) { say(format("acquire %ld", sync)); });
  set(4, [](long sync) { say(format("failed %ld", sync)); });
  set(5, [](long sync) { say(format("success %ld", sync)); });
  set(6, [](long sync) { say(format("release %ld", sync)); });
  return 1;
}
