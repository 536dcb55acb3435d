# The forms in which a video may come.
# shellcheck disable=SC2154 # bats sets $stderr
load video

setup_file() {
    needs ffmpeg
    share_clip --width 256 --height 144
}

# finds LAYOUT VIDEO: it says so, and the left view is segmented.
finds() {
    run --separate-stderr -0 vseg-pool "$2" -o pool.vseg
    [[ $stderr == *"$2: layout $1"* ]] || { echo "$stderr" && false; }
    holds "$(vseg-ensemble pool.vseg | hm "$SHARED/clip/gt") > 0.65"
}

same_labels() {
    vseg-export "$SHARED/result.vseg" -o expected
    segment "$@" | vseg-export -o found
    diff -r expected found
}

@test "each layout is told by comparing the halves" {
    recode null -crf 15 -pix_fmt yuv420p sbs.mp4 && finds 'sbs, from comparing' sbs.mp4
    recode "$EYES;[l][r]vstack" tb.y4m && finds tb tb.y4m
    recode scale=iw/2:ih half-sbs.y4m && finds half-sbs half-sbs.y4m
    recode "$EYES;[l][r]vstack,scale=iw:ih/2" half-tb.y4m && finds half-tb half-tb.y4m
    recode "$LEFT" mono.y4m && finds mono mono.y4m
    vseg-pool --layout MONO sbs.mp4 | stereopipe-info --json | grep '"size": \[512, 144\]'
}

@test "stereo metadata comes first, and may put the right eye first" {
    recode "$EYES;[r][l]hstack" -c:v ffv1 -metadata:s:v stereo_mode=right_left swapped.mkv
    finds 'sbs, from its metadata' swapped.mkv
}

@test "a pipe, two files and two folders in natural order give the same labels" {
    same_labels <"$SHARED/clip/sbs.y4m"
    recode "$LEFT" 'file:l: 100%d.y4m' && recode "$RIGHT" r.y4m
    same_labels 'l: 100%d.y4m' r.y4m
    mkdir left right
    vpy "
        for record in records(S + 'pool.vseg', 'picture'):
            write_map(f'left/Frame {record[\"index\"] + 8}.PNG', raster(record, 'image'))"
    vseg-pool -q r.y4m -o right.vseg
    vpy "
        for record in records('right.vseg', 'picture'):
            write_map(f'right/{record[\"index\"]}.tif', raster(record, 'image'))"
    touch left/Thumbs.db left/._Frame.png
    same_labels left/ right
}

@test "the eyes may be swapped" {
    clip still --kind still --width 256 --height 144
    ffmpeg -v error -i still/sbs.y4m -vf "$EYES;[l]hflip[m];[r]hflip[n];[m][n]hstack" swapped.y4m
    vpy "[write_map(f'gt/{5 * i}.png', m[:, ::-1]) for i, m in enumerate(maps('still/gt'))]"
    holds "$(segment swapped.y4m | hm gt) > 0.65"
}

@test "rotation is honoured" {
    recode transpose=clock -crf 10 sideways.mp4
    ffmpeg -v error -display_rotation 90 -i sideways.mp4 -c copy tagged.mp4 2>/dev/null ||
        ffmpeg -v error -i sideways.mp4 -c copy -metadata:s:v rotate=90 tagged.mp4
    finds sbs tagged.mp4
}

@test "black bars are left out, after a fade from black too" {
    recode "$EYES;[l]pad=288:184:16:20[m];[r]pad=288:184:16:20[n];[m][n]hstack,tpad=start=2" bars.y4m
    segment bars.y4m >bars.vseg
    vseg-export bars.vseg -o labels
    vpy "
        assert records('bars.vseg')[0]['content'] == [16, 20, 256, 144]
        labels = maps('labels')
        assert labels.shape == (8, 184, 288) and (labels[2:, :20] == labels[2, 20, 16]).all()
        for index, frame in enumerate(labels[2:]):
            write_map(f'cropped/{index}.png', frame[20:-20, 16:-16])"
    holds "$(hm "$SHARED/clip/gt" cropped) > 0.65"
}

@test "grey, 10-bit and odd-sized videos with sound are read" {
    recode format=gray grey.y4m && finds sbs grey.y4m
    recode format=yuv420p10le -c:v ffv1 deep.mkv && finds sbs deep.mkv
    ffmpeg -v error -f lavfi -i sine=d=0.2 -i "$SHARED/clip/sbs.y4m" -vf crop=511:143 -map 0 -map 1 \
        -c:v ffv1 -c:a flac odd.mkv
    segment odd.mkv | vseg-export --format overlay -o odd.mp4
    [[ $(ffprobe -v error -show_entries stream=width,height -of csv=p=0 odd.mp4) == 256,144 ]]
}
