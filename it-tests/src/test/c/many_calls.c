/* Makes many HIP calls inside one downcall. */
int call_often(int (*get_device)(int*), int count, int* device) {
  int status = 0;
  for (int i = 0; i < count; i++) status |= get_device(device);
  return status;
}
