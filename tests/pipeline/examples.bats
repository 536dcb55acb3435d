# The examples, on a scene with awkward names. Each must give the cloud of the single pipe.
load mvs

setup_file() {
    scene "$SHARED/my scene" --size 96x72 --views 4
    py 'rename(S + "my scene", ["-a b (1).jpg", "it\x27s \x24HOME;*.jpg", "d/é {}.jpg"])'
    mvs-undistort "$SHARED/my scene" | mvs-select >"$SHARED/my views.mvs"
    mvs-patchmatch "$SHARED/my views.mvs" | mvs-geomrefine | mvs-filter | tee "$SHARED/filter.mvs" |
        mvs-fuse >"$SHARED/cloud.ply"
}

teardown() {
    if [[ -e sshd.pid ]]; then kill "$(<sshd.pid)"; fi
}

# stand_in TOOL COMMANDS: from now on, the commands run before the real tool does.
stand_in() {
    mkdir -p stand-ins
    printf '#!/bin/bash\ncd_to=%q\n%s\nexec %q "$@"\n' "$PWD" "$2" "$(command -v "$1")" >"stand-ins/$1"
    chmod +x "stand-ins/$1"
    PATH=$PWD/stand-ins:$PATH
}

experiment() {
    make -f "$ROOT/examples/experiment.mk" SCENE="$SHARED/my scene" PRESET=default "$@"
}

@test "reconstruct.sh leaves a workspace" {
    "$ROOT/examples/reconstruct.sh" "$SHARED/my scene" 'my workspace'
    cmp 'my workspace/fused.ply' "$SHARED/cloud.ply"
    [[ -s 'my workspace/fused.ply.vis' && -s 'my workspace/stereo/depth_maps/d/é {}.jpg.geometric.bin' ]]
}

@test "GNU parallel across views resumes after a worker was killed" {
    # shellcheck disable=SC2016 # for the stand-in to expand
    stand_in mvs-geomrefine 'echo "$*" >>"$cd_to/calls"; [[ $* == *0003* ]] && mkdir "$cd_to/died" && kill -9 $$'
    run ! "$ROOT/examples/parallel-views.sh" "$SHARED/my views.mvs" 'my work'
    "$ROOT/examples/parallel-views.sh" "$SHARED/my views.mvs" 'my work' | cmp - "$SHARED/cloud.ply"
    [[ $(wc -l <calls) == 5 && $(grep -c 0003 calls) == 2 ]]
}

@test "GNU parallel gives each job slot a GPU" {
    for stage in patchmatch geomrefine filter; do
        # shellcheck disable=SC2016 # for the stand-in to expand
        stand_in "mvs-$stage" 'echo "$2" >>"$cd_to/devices"; shift 2'
    done
    GPUS=3 "$ROOT/examples/parallel-views.sh" "$SHARED/my views.mvs" work | cmp - "$SHARED/cloud.ply"
    [[ $(sort -u devices | xargs) == 'cuda:0 cuda:1 cuda:2' ]]
}

@test "a worker is sent only its views and their sources" {
    scene street --kind street --views 40 --size 64x48 --no-truth
    mvs-undistort street | mvs-select --sources 3 >all.mvs
    mvs-pick --shard 2/10 all.mvs >part.mvs
    py '
        sources = {s for view in views("all.mvs")[4:8] for s in view["sources"]}
        assert {view["index"] for view in views("part.mvs")} == sources | {4, 5, 6, 7} and len(sources) < 13'
    mvs-patchmatch --shard 2/10 part.mvs | cmp - <(mvs-patchmatch --shard 2/10 all.mvs)
}

@test "GNU parallel across machines works through a real sshd, and resumes" {
    needs /usr/sbin/sshd && needs rsync
    # shellcheck disable=SC2016 # for the stand-in to expand
    stand_in mvs-filter 'echo "$PWD" *.in >>"$cd_to/calls"; [[ $2 == 2/3 ]] && mkdir "$cd_to/died" && kill -9 $$'
    port=$(py 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    for key in host_key key; do ssh-keygen -q -t ed25519 -N '' -f $key; done
    mkdir worker-a worker-b
    ((EUID)) || mkdir -p /run/sshd
    # Each login lands in a home of its own.
    # shellcheck disable=SC2016 # for the login shell to expand
    printf '#!/bin/bash\nexport HOME=%q/$WORKER PATH=%q\ncd && eval "$SSH_ORIGINAL_COMMAND"\n' "$PWD" "$PATH" >login
    printf '%s\n' "ListenAddress 127.0.0.1:$port" "HostKey $PWD/host_key" "PidFile $PWD/sshd.pid" \
        "AuthorizedKeysFile $PWD/key.pub" 'AuthenticationMethods publickey' 'StrictModes no' \
        'AcceptEnv WORKER' "ForceCommand bash $PWD/login" >sshd_config
    printf '%s\n' 'HostName 127.0.0.1' "Port $port" "IdentityFile $PWD/key" 'BatchMode yes' \
        'HostKeyAlias test' "UserKnownHostsFile $PWD/known_hosts" 'KexAlgorithms curve25519-sha256' \
        'Host a' 'SetEnv WORKER=worker-a' 'Host b' 'SetEnv WORKER=worker-b' >ssh_config
    echo "test $(<host_key.pub)" >known_hosts
    /usr/sbin/sshd -f "$PWD/sshd_config" 3>&-
    wait_until ssh -F ssh_config a true
    fan_out=("$ROOT/examples/parallel-hosts.sh" "$SHARED/my views.mvs" 'my work' 3 --sshlogin '1/a,1/b' --ssh "ssh -F $PWD/ssh_config")
    run ! "${fan_out[@]}"
    "${fan_out[@]}" | cmp - "$SHARED/cloud.ply"
    [[ $(wc -l <calls) == 4 && $(<calls) == *worker-a* && $(<calls) == *worker-b* ]]
    [[ -z $(awk 'NF != 2' calls) && -z $(find worker-? -name '*.in' -o -name '*.mvs') ]]
}

@test "the Slurm script chains its arrays" {
    mkdir slurm
    cat >slurm/sbatch <<'END'
#!/bin/bash
echo "$*" >>jobs
[[ $* =~ --array=1-([0-9]+) ]]
for task in $(seq "${BASH_REMATCH[1]:-1}" -1 1); do
    command=${*: -1}
    SLURM_ARRAY_TASK_ID=$task sh -c "${command#--wrap=}" || exit
done
echo "$(wc -l <jobs);cluster"
END
    chmod +x slurm/sbatch
    PATH=$PWD/slurm:$PATH "$ROOT/examples/slurm.sh" "$SHARED/my views.mvs" 'my work' 3
    cmp 'my work/cloud.ply' "$SHARED/cloud.ply"
    [[ $(grep -o 'afterok:[^ ]*' 'my work/jobs' | xargs) == 'afterok:1 afterok:2 afterok:3' ]]
}

@test "the Makefile experiment resumes after kill -9, and redoes only what is missing" {
    # shellcheck disable=SC2016 # for the stand-in to expand
    stand_in mvs-geomrefine '[[ -e experiment/full/geomrefine-1.mvs ]] && mkdir "$cd_to/died" && kill -9 0'
    run ! setsid --wait make -f "$ROOT/examples/experiment.mk" SCENE="$SHARED/my scene" PRESET=default VARIANTS=full clouds
    truncate -s -100 experiment/full/geomrefine-1.mvs
    finished=(experiment/full/geomrefine-*.mvs)
    experiment -j 3 VARIANTS=full clouds >log
    cmp experiment/full/cloud.ply "$SHARED/cloud.ply"
    [[ $(grep -cE '^mvs-(select|patchmatch)' log) == 0 ]]
    (($(grep -c ^mvs-geomrefine log) == 4 - ${#finished[@]} + 1))
}

@test "a changed option rebuilds only what depends on it" {
    tools_run() { experiment VARIANTS=full clouds "$@" | { grep -o '^mvs-[a-z]*' || true; } | uniq | xargs; }
    experiment -j 3 VARIANTS=full clouds
    [[ $(tools_run) == '' ]]
    [[ $(tools_run FUSE='--voxel 0.1') == mvs-fuse ]]
    [[ $(tools_run GEOMREFINE='--seed 1') == 'mvs-geomrefine mvs-filter mvs-fuse' ]]
    [[ $(tools_run UNDISTORT='--max-size 64') == 'mvs-select mvs-patchmatch mvs-geomrefine mvs-filter mvs-fuse' ]]
}

@test "the experiment prints the ablation table" {
    scene plane --kind plane --views 4 --step 3 --size 64x48
    echo 0.05 0.2 >plane/tolerance
    make -s -j 2 -f "$ROOT/examples/experiment.mk" SCENE=plane >table
    [[ $(grep -E '^\| [a-z,]+( \| [01]\.[0-9]+){4} \|$' table | cut -d ' ' -f 2 | xargs) == 'normals priors temporal bilateral priors,temporal,bilateral geometric nothing' ]]
    [[ $(md5sum experiment/*/cloud.ply | cut -c 1-32 | sort -u | wc -l) == 7 ]]
}

@test "a filter and a reader in ten lines of Python work" {
    "$ROOT/examples/filter.py" 100 <"$SHARED/filter.mvs" | mvs-fuse | cmp - "$SHARED/cloud.ply"
    "$ROOT/examples/filter.py" 6 <"$SHARED/filter.mvs" | tee near.mvs | "$ROOT/examples/read.py" >medians
    mvs-fuse near.mvs >near.ply
    py 'assert 0 < len(cloud("near.ply")) < len(cloud(S + "cloud.ply"))'
    [[ $(awk -F '\t' '$5 > 2 && $5 <= 6' medians | wc -l) == 4 ]]
}
