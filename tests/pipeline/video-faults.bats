# Each fault gets exit 1 and one line that names the cause, and costs no earlier output.
load video

setup_file() {
    share_clip --width 96 --height 54
}

@test "a missing, empty, foreign or cut video is named, and the old output stays" {
    echo old >out
    touch empty.mp4 && echo 'not a video' >text.mp4 && mkdir folder
    head -c 100000 "$SHARED/clip/sbs.y4m" >cut.y4m
    refuses 'absent.mp4: No such file' vseg-pool absent.mp4 -o out
    refuses 'cannot read a video from empty.mp4' vseg-pool empty.mp4 -o out
    refuses 'cannot read a video from text.mp4' vseg-pool text.mp4 -o out
    refuses 'folder holds no pictures' vseg-pool folder -o out
    refuses 'cut.y4m is cut short' vseg-pool -q cut.y4m -o out
    refuses 'cut.y4m.*input' vseg-pool cut.y4m -o cut.y4m
    [[ $(<out) == old && $(stat -c %s cut.y4m) == 100000 ]]
}

@test "a container that is cut short is noticed" {
    needs ffmpeg
    recode null -g 1 -movflags faststart whole.mp4
    recode null -g 1 whole.mkv
    recode null -c:v mjpeg whole.avi
    for ending in mp4 mkv avi; do
        head -c $(($(stat -c %s whole.$ending) * 4 / 5)) whole.$ending >cut.$ending
        refuses "cut.$ending is .*cut short" vseg-pool -q cut.$ending -o out
    done
}

@test "eyes and frames of different size or length are refused" {
    clip short --width 96 --height 54 --frames 5 && clip wide --width 98 --height 54
    refuses 'short/sbs.y4m ends after 5 frames' vseg-pool "$SHARED/clip/sbs.y4m" short/sbs.y4m -o out
    refuses 'differ in size.*196x54' vseg-pool "$SHARED/clip/sbs.y4m" wide/sbs.y4m -o out
    mkdir frames && cp short/gt/00000.png frames/1.png && cp wide/gt/00000.png frames/2.png
    refuses '2.png: frame 1 is 98x54' vseg-pool -q frames -o out
    head -c 100 short/gt/00000.png >frames/2.png
    refuses 2.png vseg-pool -q frames -o out
    refuses '00000.png is 98x54, but the left view is 96x54' vseg-pool -q short/sbs.y4m --add net=wide/gt -o out
    refuses '00000.png is 98x54' vseg-eval wide/gt "$SHARED/result.vseg"
    [[ ! -e out ]]
}

@test "an absurd size is refused at once" {
    printf 'YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n' >huge.y4m
    refuses huge.y4m vseg-pool huge.y4m -o out
}

@test "only local files and pipes are opened" {
    # A server of our own notes whether anyone calls.
    vpy "
        import select, socket, subprocess
        server = socket.create_server(('127.0.0.1', 0))
        url = f'http://127.0.0.1:{server.getsockname()[1]}/clip.ts'
        Path('list.m3u8').write_text(f'#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n')
        Path('list.ffconcat').write_text(f'ffconcat version 1.0\nfile {url}\n')
        for name in url, 'list.m3u8', 'list.ffconcat', 'concat:' + S + 'clip/sbs.y4m':
            result = subprocess.run(['vseg-pool', name, '-o', 'out'], capture_output=True, timeout=60)
            assert result.returncode == 1 and name.encode() in result.stderr, result
        assert not select.select([server], [], [], 0)[0]"
}

@test "a stream that is cut anywhere, or lacks a record, is noticed" {
    size=$(stat -c %s "$SHARED/pool.vseg")
    for bytes in 0 1 300 $((size / 3)) $((size / 2)) $((size - 1)); do
        head -c $bytes "$SHARED/pool.vseg" >cut.vseg
        refuses 'cut.vseg.*(middle of a record|empty)' vseg-ensemble cut.vseg -o out
    done
    vpy "
        items = records(S + 'result.vseg')
        write_records('short.vseg', items[:-2])
        write_records('gap.vseg', items[:-3] + items[-2:])
        write_records('headless.vseg', items[1:])
        write_records('mixed.vseg', items[:3] + [dict(items[3], clip=1)] + items[4:])
        write_records('newer.vseg', [dict(items[0], version=2)])"
    refuses 'cut short after 5 frames' vseg-export --format overlay short.vseg -o out.mp4
    refuses 'cut short after 5 frames' stereopipe-info short.vseg
    refuses 'frame 4 is missing' vseg-ensemble gap.vseg -o out
    refuses 'start of the clip is missing' vseg-ensemble headless.vseg -o out
    refuses 'two clips are mixed' vseg-ensemble mixed.vseg -o out
    refuses 'format version 2' vseg-ensemble newer.vseg -o out
    [[ ! -e out && ! -e out.mp4 ]]
    vseg-ensemble --partial short.vseg | vseg-export --partial -o part
    [[ -e part/00004.png && ! -e part/00005.png ]]
}

@test "a damaged or impossible record is refused" {
    vpy "
        items = records(S + 'pool.vseg')
        frame = items[-2]
        for name, value in {
            'atoms': tiff(raster(frame, 'atoms') + 9999),
            'cues': tiff(raster(frame, 'cues') * np.nan),
            'members': tiff(raster(frame, 'members')[1:]),
        }.items():
            write_records(name + '.vseg', items[:-2] + [{**frame, name: value}, items[-1]])
        write_records('size.vseg', [dict(items[0], size=[1 << 20, 1 << 20])])
        data = bytearray(Path(S + 'pool.vseg').read_bytes())
        data[data.index(frame['atoms']) + len(frame['atoms']) // 2] ^= 1
        Path('flipped.vseg').write_bytes(data)"
    for key in atoms cues members; do refuses "frame 5: '$key'" vseg-ensemble $key.vseg -o out; done
    refuses 'the view has over' vseg-ensemble size.vseg -o out
    refuses 'frame 5.*damaged' vseg-ensemble flipped.vseg -o out
}

@test "a skipped stage, a second clip and truth past the end are named" {
    refuses 'pass it through vseg-ensemble' vseg-export "$SHARED/pool.vseg" -o labels
    refuses 'holds no video' vseg-ensemble "$ROOT/formats/samples/views.mvs" -o out
    refuses 'second clip' vseg-export "$SHARED"/{result,result}.vseg -o labels
    refuses 'end it in .mp4' vseg-export --format overlay "$SHARED/result.vseg" -o out.txt
    cp -r "$SHARED/clip/gt" gt && cp gt/00005.png gt/00006.png
    refuses 'labels frame 6, but the clip has frames 0 to 5' vseg-eval gt "$SHARED/result.vseg"
    refuses 'no labels for frame 6' vseg-eval gt labels
}

@test "a full disk is an error, and a closed pipe is none" {
    refuses 'No space left' vseg-pool -q "$SHARED/clip/sbs.y4m" -o /dev/full
    refuses 'No space left' vseg-ensemble "$SHARED/pool.vseg" -o /dev/full
    refuses 'No space left' vseg-export --format overlay "$SHARED/result.vseg" -o /dev/full
    refuses 'No space left' vseg-eval "$SHARED/clip/gt" "$SHARED/result.vseg" -o /dev/full
    { vseg-pool -q "$SHARED/clip/sbs.y4m" 2>said || echo $? >status; } | head -c 10 >/dev/null
    [[ ! -s said && $(<status) == 141 ]]
}
