// A C program's launches. It is handed cuLaunchKernel, so that building it needs no toolkit.
typedef int (*LaunchKernel)(void* function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                            unsigned sharedBytes, void* stream, void** parameters, void** extra);

int launch_many(LaunchKernel launch, void* function, unsigned threads, void* stream, void** parameters, int count) {
  int status = 0;
  for (int i = 0; i < count && status == 0; i++) status = launch(function, 1, 1, 1, threads, 1, 1, 0, stream, parameters, 0);
  return status;
}
