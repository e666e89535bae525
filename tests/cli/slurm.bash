# A real Slurm on loopback, with the fake driver on its nodes:
#   t4, h100    have the GPU that their names say
#   mislabelled offers gpu:a100, and has a T4
#   drained     offers gpu:v100, and takes no job
# shellcheck shell=bash

# Where scripts/setup finds the daemons too.
PATH=$PATH:/usr/sbin

can_start_slurm() {
    ((EUID == 0)) && type -P slurmctld slurmd sbatch munged >/dev/null
}

need_slurm() {
    ((EUID == 0)) || skip_excused "Slurm's daemons need root"
    need_program slurmctld
    need_program slurmd
    need_program sbatch slurm-client
    need_program munged munge
}

# Below the range from which the kernel hands out ports, and apart from any other test's.
free_ports() {
    local first port
    while :; do
        first=$((20000 + RANDOM % 1000 * 10))
        for port in $(seq "$first" $((first + 4))); do
            if grep -qs ":$(printf %04X "$port") " /proc/net/tcp{,6}; then continue 2; fi
        done
        echo "$first"
        return
    done
}

write_slurm_settings() {
    local host port entry node type
    host=$(uname -n) port=$(free_ports)
    cat >"$SLURM_CONF" <<END
ClusterName=gpurec
SlurmctldHost=${host%%.*}(127.0.0.1)
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$SLURM_HOME/munge.socket
StateSaveLocation=$SLURM_HOME/state
SlurmdSpoolDir=$SLURM_HOME/%n
SlurmctldPidFile=$SLURM_HOME/controller.pid
SlurmdPidFile=$SLURM_HOME/%n.pid
SlurmctldLogFile=$SLURM_HOME/controller.log
SlurmdLogFile=$SLURM_HOME/%n.log
MailProg=/bin/true
TaskProlog=$SLURM_HOME/prolog
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
PartitionName=all Nodes=ALL Default=YES
END
    for entry in t4:t4 h100:h100 mislabelled:a100 drained:v100; do
        node=${entry%:*} type=${entry#*:} port=$((port + 1))
        mkdir "$SLURM_HOME/$node"
        echo "NodeName=$node NodeHostname=${host%%.*} NodeAddr=127.0.0.1 Port=$port Gres=gpu:$type:1" \
            >>"$SLURM_CONF"
        echo "NodeName=$node Name=gpu Type=$type File=/dev/null" >>"$SLURM_HOME/gres.conf"
    done
    cat >"$SLURM_HOME/prolog" <<'END'
#!/bin/sh
case $SLURMD_NODENAME in
h100) echo "export FAKE_GPUS=Fake H100:9.0" ;;
*) echo "export FAKE_GPUS=Fake T4:7.5" ;;
esac
echo "export FAKE_SERIAL=${#SLURMD_NODENAME}"
echo "export CUDA_VISIBLE_DEVICES=0"
END
    chmod +x "$SLURM_HOME/prolog"
}

# eventually COMMAND...: it succeeds within a minute.
eventually() {
    local end=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < end)) || return
        sleep 0.1
    done
}

nodes_are_idle() {
    [ "$(sinfo --noheader --Node --states=idle --format=%t | grep -cx idle)" = 3 ]
}

queue_is_empty() {
    [ "$(squeue --noheader)" = "" ]
}

# munge wants a socket that all can reach, which rules out the folders that bats makes.
start_slurm() {
    SLURM_HOME=$(mktemp -d /tmp/gpurec-slurm.XXXXXX)
    export SLURM_HOME SLURM_CONF=$SLURM_HOME/slurm.conf
    chmod 755 "$SLURM_HOME"
    mkdir "$SLURM_HOME/state"
    write_slurm_settings
    (
        for descriptor in /proc/"$BASHPID"/fd/*; do # bats waits for whoever holds its pipes
            descriptor=${descriptor##*/}
            ((descriptor < 3)) || exec {descriptor}>&-
        done
        mungekey --create --keyfile "$SLURM_HOME/munge.key"
        munged --socket="$SLURM_HOME/munge.socket" --key-file="$SLURM_HOME/munge.key" \
            --pid-file="$SLURM_HOME/munge.pid" --log-file="$SLURM_HOME/munge.log" \
            --seed-file="$SLURM_HOME/munge.seed"
        slurmctld
        for node in t4 h100 mislabelled; do slurmd -N "$node"; done
    )
    eventually scontrol update NodeName=drained State=DRAIN Reason=maintenance
    eventually nodes_are_idle
}

stop_slurm() {
    [ "${SLURM_HOME:-}" ] || return 0
    cat "$SLURM_HOME"/*.pid | xargs -r kill -KILL
    rm -rf "$SLURM_HOME"
}
