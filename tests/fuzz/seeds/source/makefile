CC := nvcc
FLAGS += -arch=sm_80 $(MORE)
%: %.cu
	$(CC) $(FLAGS) $< \
 -o $@
