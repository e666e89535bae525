# Years of synthetic nights. It takes some minutes, and 500 MB under $(BUILD)/scale.
.PHONY: bench-scale bench-report

bench-scale: $(BUILD)/gpurec $(BUILD)/scale-generate fake-driver ## Time the commands on 876,000 results
	@bench/scale/measure $(BUILD) $(NIGHTS)

bench-report: $(BUILD)/gpurec $(BUILD)/scale-generate fake-driver ## Time the report of 1,000 lessons on four models
	@bench/scale/measure-report $(BUILD)

$(BUILD)/scale-generate: $(BUILD)/obj/bench/scale/generate.o $(BUILD)/librecorder.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
