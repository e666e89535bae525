#!/usr/bin/env bats
# The report of one course (report_scene.bash), as Chromium lays it out.
# shellcheck disable=SC2016
load report_scene

setup_file() {
    command -v chromium >/dev/null || return 0
    # shellcheck disable=SC2034
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR
    make_scene
    "$GPUREC" report --out "$BATS_FILE_TMPDIR/site"
    cp -r "$BATS_FILE_TMPDIR/site" "$BATS_FILE_TMPDIR/probed"
    cp "$BATS_TEST_DIRNAME/report_probe.html" "$BATS_FILE_TMPDIR/probed/probe.html"
    for scheme in light dark; do
        "$REPO/scripts/browse" "$BATS_FILE_TMPDIR/probed/probe.html" $scheme \
            --allow-file-access-from-files --virtual-time-budget=600000 --dump-dom |
            sed -n 's/.*<output>\(.*\)<\/output>.*/\1/p' |
            sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' >"$BATS_FILE_TMPDIR/$scheme.json"
    done
}

setup() {
    need_program chromium
    SITE=$BATS_FILE_TMPDIR/site
    output=$(<"$BATS_FILE_TMPDIR/light.json")
}

# page TITLE: $output is what was measured of the page whose title starts so, at both widths.
page() {
    output=$(jq --arg title "$1" '[.pages[] | select(.title | startswith($title))]' "$BATS_FILE_TMPDIR/light.json")
    holds 'map(.width) == [360, 1280]'
}

# reads TEXT...: the page has these, in this order.
reads() {
    local rest text
    rest=$(jq -r '.[1].text' <<<"$output")
    for text; do
        [[ $rest == *"$text"* ]] || { printf 'no "%s" in: %s\n' "$text" "$rest" && return 1; }
        rest=${rest#*"$text"}
    done
}

@test "every page fits both widths in both schemes, with contrast and no clipped label" {
    for scheme in light dark; do
        output=$(jq '.pages | map(del(.text))' "$BATS_FILE_TMPDIR/$scheme.json")
        holds "length > 100 and all(.dark == (\"$scheme\" == \"dark\"))"
        output=$(jq 'map(select(.overflow > 0 or .clipped != [] or .contrast < 4.5))' <<<"$output")
        holds '. == []'
    done
}

@test "a lesson's name and output stay text" {
    holds '.pages | all(.foreign == 0 and .scripts == 1)'
    page "$ODD_NAME on Fake T4"
    reads "$ODD_NAME" "$SCENE_MARKUP"
}

@test "the index's first screen has the verdict and each GPU's driver, toolkit, commit and date, unbroken" {
    page 'course: 22 results'
    holds 'all(.firstScreen | .[0] == "Not ready for release" and
        (map(select(startswith("Fake "))) | length) == 4 and
        (map(select(. == "driver 580.10.01")) | length) == 4 and
        (map(select(test("^commit [0-9a-f]{8}$"))) | length) == 5 and
        (map(select(test("^\\d{4}-\\d\\d-\\d\\d$"))) | length) == 5)'
}

@test "open results are ranked by size, and lessons with edits of their own are not one cause" {
    page 'course: 22 results'
    reads 'gone from the course' 'picture, since play.sh changed (large)' 'masked, since play.sh changed (large)' \
        'kernel-large, since main.cu changed (large)' 'kernel-rounding, since main.cu changed (rounding)' 'in doubt'
}

@test "the filter goes by name and by state, and without scripts all is shown and nothing is dead" {
    holds '.byName == {rows: ["kernel-large", "kernel-rounding"], items: ["kernel-large", "kernel-rounding"]}'
    holds '.byState == {rows: ["kernel-rounding"], items: ["kernel-rounding"]}'
    holds '(.unfiltered.rows | length) == 12 and .withoutScripts.rows == 12'
    holds '.withoutScripts | .controls == 0 and .commands > 0'
}

@test "a doubt, a same that rests on little and a full same look different" {
    holds '.looks | map(.[0]) == ["✓ same", "◐ same in part", "! doubt"] and (map(.[1:]) | unique | length) == 3'
    page 'thin on Fake T4'
    reads 'as far as it was compared' 'Little was compared'
    holds 'all(.masked != [])'
}

@test "a large result leads with its size, kernel and source, and then gives the evidence and the choices" {
    page 'kernel-large on host'
    reads 'A large change' '80 of 1,000 values differ' 'It begins in the kernel fill' 'x / 10.0f' 'x - 1 : x' \
        'The worst values' $'772\t77.3\t77.2' 'Where they lie (the first at 512)' 'How large the errors are' \
        'Accepting makes this result the baseline' 'If it is wrong' 'gpurec bisect kernel-large'
}

@test "rounding is called so on the first screen" {
    page 'kernel-rounding on host'
    reads 'Only rounding' 'It begins in the kernel fill' 'x * 0.1f' $'641\t64.2\t64.200005' '1e-6 to 1e-5'
    holds '.[1].firstScreen | any(startswith("Only rounding"))'
}

@test "a changed output shows its masks" {
    page 'masked on Fake H200'
    reads 'sum 42 -> 41' 'Baseline' '148 unchanged lines' 'a time' 'it varied between'
    holds 'map(.masked | length) == [2, 4]'
}

@test "a picture is shown old, new and as their difference" {
    page 'picture on Fake T4'
    holds 'all(.pictures == [[96, 64], [96, 64], [96, 64]] and .captions[0:2] == ["Baseline", "Latest"])'
}

@test "a doubt, a known failure and a missing lesson each say what they are" {
    page 'doubted on Fake T4'
    reads 'with a doubt' 'never once returned incorrect sums' 'Accepting clears the doubt'
    page 'known on Fake T4'
    reads 'A known failure' 'Author accepted it' 'waits for a mend'
    page 'missing on Fake T4'
    reads 'has left the course' 'Accepting retires the lesson' 'Bring the lesson back'
}

@test "every series of 60 nights is drawn, in the order of the lesson's page" {
    page 'history on Fake H100'
    holds 'all(.dots == [range(10) | 60] and (.labels | any(test("^[56]\\d{3}$"))))'
    local captions
    mapfile -t captions < <(jq -r '.[0].captions[] | sub("^Kernel "; "") | sub(": [^:]*$"; "")' <<<"$output")
    [[ ${captions[2]} == 'time (us), where threads is 32 (line 3)' ]]
    page 'course: history'
    reads "${captions[@]}"
}

@test "a lesson's page has its times on four models, and how far their results lie apart" {
    page 'course: history'
    reads 'bandwidth: 5658 GB/s' $'scan<<<1, 1>>>\t565 us\t565 us\t565 us\t565 us'
    page 'course: apart'
    reads 'and Fake H200 agree' 'whatever varies from run to run, were not compared' 'Fake T4 against Fake A100-SXM4-40GB: large' '0.123453 -> 0.123457'
}

@test "every link leads to a file of the site, and a cut output to its whole transcript" {
    local file link
    for file in "$SITE/index.html" "$SITE"/*/*.html; do
        while read -r link; do
            [[ -f ${file%/*}/$link ]] || { echo "$file: $link" && false; }
        done < <(grep -o 'href="[^"#]\+' "$file" | cut -c7- | sort -u)
    done
    link=$(sed -n 's/.*This is its start. <a href="\([^"]*\)".*/\1/p' "$SITE"/cells/long_Fake_T4*)
    grep -qx ' *5000' "$SITE/cells/$link"
    grep -qx 1000 "$SITE"/by-lesson/long*
}

@test "no page and no summary has a path of this machine" {
    run -1 grep -rlF -e "$BATS_FILE_TMPDIR" -e "${GPUREC:-/build/gpurec}" "$SITE" \
        --include='*.html' --include='*.md' --include='*.xml'
}

@test "the summary has the sizes and the doubts, once for models that agree" {
    run -0 cat "$SITE/summary.md"
    says '## kernel-rounding, since main.cu changed (rounding)'
    says '80 of 1000 f32 values differ, by up to 0.1'
    says '- doubt: doubted on Fake A100-SXM4-40GB, Fake H100 80GB HBM3, Fake H200, Fake T4: it may report a failure'
}

@test "keys alone copy a command, which works in a reviewer's clone" {
    setup_repository
    run -0 --separate-stderr timeout 120 /usr/bin/python3 "$BATS_TEST_DIRNAME/report_keyboard.py" \
        "$REPO/scripts/browse" "$SITE/index.html"
    holds 'length == 2 and all(.unreached == 0 and .label == "Copied")'
    local copied
    copied=$(jq -r '.[0].pasted' <<<"$output")
    [[ $copied == 'gpurec accept kernel-large '* ]]
    cd "$BATS_FILE_TMPDIR/course"
    enter_clone
    PATH=${GPUREC%/*}:$PATH
    gpurec import --no-transcripts "$SITE/open-results.jsonl"
    bash -ec "$copied"
    [[ $(git status --porcelain) == ' M kernel-large/evidence/baseline-host.json' ]]
    tonight 1 --check --device host --only 'kernel-*'
    verdicts_are 'kernel-large same, kernel-rounding drift'
}
