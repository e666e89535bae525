# Years of synthetic nights. It takes some minutes, and 500 MB under $(BUILD)/scale.
.PHONY: bench-scale

bench-scale: $(BUILD)/gpurec $(BUILD)/scale-generate fake-driver ## Time the commands on 876,000 results
	@bench/scale/measure $(BUILD) $(NIGHTS)

$(BUILD)/scale-generate: $(BUILD)/obj/bench/scale/generate.o $(BUILD)/librecorder.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
