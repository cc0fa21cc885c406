import { endsOwnServer, USES_OWN_SERVER } from "@/lib/core/actions/loopback/own-servers";
import { verbTool } from "@/lib/core/actions/shell/by-verb";
import type { Behaviour, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  altersLive,
  changes,
  changesMachine,
  deletes,
  ends,
  erases,
  opaque,
  read,
  reveals,
} from "@/lib/core/actions/shell/behaviours";

const controlsService = changesMachine("Changes a running service: {line}.");
const changesSetting = changesMachine("Changes a setting of this machine: {line}.");
const showsEnvironments = reveals("Prints the environment variables of running programs, secrets included.");
const powersOff = altersLive("Shuts down or restarts the machine.");
const changesDisks = erases("Changes how {last|a disk} is laid out, which can erase what is on it.");

const endsProcesses: Behaviour = (call) => {
  if (endsOwnServer(call)) return USES_OWN_SERVER;
  if (call.program === "fuser") return ends("Ends the processes that use {all}.")(call);
  if (call.rest.length === 0 || call.rest.some(({ known }) => !known))
    return ends("Ends processes that are only picked when it runs.")(call);
  if (/^(?:pkill|killall)$/.test(call.program)) return ends("Ends every process that matches {all}.")(call);
  return ends(call.rest.length > 1 ? "Ends the processes {all}." : "Ends the process {all}.")(call);
};
endsProcesses.isRisk = true;

export const SYSTEM: ProgramTable = {
  // Without a dash, `e` asks for each process's environment.
  ps: {
    valueFlags: "-o -O -p -u -U -g -G -C -t --sort --format --pid --user",
    does: (call) =>
      (call.options.has("-E") || /^[a-zA-Z]*e[a-zA-Z]*$/.test(call.rest.find(({ index }) => index < 2)?.text ?? "")
        ? showsEnvironments
        : read)(call),
  },
  getent: { does: { "shadow|gshadow": reveals("Prints the hashes of the accounts' passwords."), "...": read } },
  log: { does: { "show|stream": read } },
  sar: { outputFlags: "-o", does: read },
  [`pgrep pidof pstree top htop btop atop glances procs free vmstat iostat mpstat pidstat dstat iotop uptime w who
    whoami id groups users last lastlog lastb logname tty uname arch nproc getconf locale lscpu lsmem lsblk lsusb lspci
    lshw lsmod lsns lslocks lslogins lsb_release blkid dmidecode inxi neofetch fastfetch sensors acpi modinfo
    pmap ipcs sw_vers system_profiler vm_stat ioreg getenforce sestatus aa-status ausearch aureport systemd-cgls
    systemd-cgtop systemd-analyze systemd-detect-virt pvs vgs lvs pvdisplay vgdisplay lvdisplay atq ntpstat nvtop
    lsipc lsdev lsscsi lstopo hwinfo lsfd numastat slabtop smem turbostat nmon bashtop bpytop btm gtop gpustat
    radeontop intel_gpu_top cpuid upower screenfetch pfetch finger pinky pwdx prtstat getcap getsebool
    lastcomm klist lpstat lpq fc-list xdpyinfo glxinfo vulkaninfo clinfo nfsstat showmount quota repquota dumpe2fs
    xfs_info filefrag afplay tput jps jstat jstack`]: read,
  date: {
    valueFlags: "-d --date -r -f",
    does: { "-s|--set": changesSetting, "$, +*, -j": read, "...": changesSetting },
  },
  hostname: { does: { "-F|--file": changesSetting, $: read, "...": changesSetting } },
  dmesg: {
    does: {
      "-c|-C|--clear|--read-clear": deletes("Clears the kernel's log."),
      "-n|-D|-E|--console-*": changesSetting,
      "...": read,
    },
  },
  journalctl: { does: { "--vacuum*|--rotate|--flush": deletes("Deletes old system logs."), "...": read } },
  "nvidia-smi": {
    does: { "-pm|-pl|-r|--gpu-reset|-ac|-lgc|-mig|-e|-c": changesSetting, "$, dmon|pmon|topo, --query*|-q": read },
  },
  smartctl: { does: { "-t|-s|-S|-o|--set|--test": changesSetting, "...": read } },
  sysctl: { does: { "-w|--write|-p|--load|--system, *=*, * *=*": changesSetting, "...": read } },
  "kill pkill killall skill xkill": {
    valueFlags: "-s -u",
    does: { "-l $, -0, %* $": read, "...": endsProcesses },
  },
  fuser: { does: { "-k|--kill": endsProcesses, "...": read } },
  "reboot shutdown halt poweroff init telinit": powersOff,
  systemctl: {
    valueFlags: "-t --type -p --property -H -M -n -o --state",
    does: {
      "$, status|show|cat|help|list-*|is-*|get-default": read,
      "show-environment": showsEnvironments,
      "reboot|poweroff|halt|suspend|hibernate|kexec|rescue|emergency|isolate": powersOff,
      stop: changesMachine("Stops the service {all}."),
      start: changesMachine("Starts the service {all}."),
      "restart|try-restart": changesMachine("Restarts the service {all}."),
      "...": controlsService,
    },
  },
  "service rc-service": { does: { "--status-all, * status|configtest": read, "...": controlsService } },
  "launchctl supervisorctl sv monit rc-update update-rc.d chkconfig": {
    does: {
      "getenv|export": showsEnvironments,
      "list|print|print-*|blame|status|summary|show|tail|pid|avail|version, --list": read,
      "...": controlsService,
    },
  },
  "pm2 forever": {
    does: {
      "env|jlist|prettylist": showsEnvironments,
      "list|ls|l|status|logs|log|show|describe|info|monit": read,
      "...": controlsService,
    },
  },
  "nginx apachectl apache2ctl httpd haproxy sshd": {
    does: { "-s|-k": controlsService, "-t|-T|-v|-V|-S|-M, configtest|status": read, "...": controlsService },
  },
  "caddy postfix rndc unbound-control varnishadm chronyc": verbTool({ "adapt|fmt|tracking|sources|sourcestats": read }),
  "hostnamectl timedatectl localectl loginctl machinectl bootctl coredumpctl": {
    does: { "$, status|show|show-*|list|list-*|info|*-status": read, "...": changesSetting },
  },
  crontab: {
    valueFlags: "-u",
    does: {
      "-r": deletes("Deletes all scheduled jobs."),
      "-l": read,
      "...": changesMachine("Changes the jobs that run on a schedule."),
    },
  },
  "at batch atrm": changesMachine("Changes the jobs that run later."),
  "useradd adduser usermod groupadd addgroup groupmod gpasswd passwd chpasswd chsh visudo": changesMachine(
    "Changes who can use this machine: {line}.",
  ),
  "userdel deluser groupdel delgroup": deletes("Deletes the account {last}."),
  "modprobe insmod rmmod swapoff setenforce setsebool update-grub grub-install update-initramfs renice setfacl setcap logrotate umount ldconfig a2ensite a2dissite a2enmod a2dismod":
    changesSetting,
  "mount swapon losetup": { does: { "-a|-d|-D|--all": changesSetting, $: read, "...": changesSetting } },
  "defaults gsettings dconf": {
    does: { "read|read-type|domains|find|get|list|list-*|dump": read, "...": changesSetting },
  },
  "mkfs mke2fs mkswap mkdosfs mkntfs blkdiscard newfs": erases("Formats {last}, erasing everything on it."),
  wipefs: {
    does: {
      "-n|--no-act": read,
      "-a|--all|-o|--offset": erases("Erases the file system markers on {last}."),
      "...": read,
    },
  },
  "fdisk sfdisk gdisk cfdisk parted": { does: { "-l|--list, * print $": read, "...": changesDisks } },
  sgdisk: changesDisks,
  "lvremove vgremove pvremove lvreduce pvcreate": erases("Erases the volume {all}."),
  "lvcreate lvextend lvresize vgcreate vgextend resize2fs xfs_growfs growpart tune2fs fsck e2fsck xfs_repair":
    altersLive("Changes the disk {last} with {command}."),
  mdadm: { does: { "--detail|-D|--examine|-E|--query": read, "...": changesDisks } },
  cryptsetup: {
    does: {
      "status|luksDump|isLuks|benchmark": read,
      "luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey": changesDisks,
      "...": changesSetting,
    },
  },
  diskutil: {
    does: {
      "list|info|activity|verify*, apfs list": read,
      "erase*|zero*|secureErase|partitionDisk|reformat": changesDisks,
      "...": changesSetting,
    },
  },
  "zfs zpool btrfs": verbTool(
    { "iostat, filesystem df|du|usage": read, rollback: erases("Throws away everything written since {last}.") },
    "-o -t",
  ),
  "ceph rbd rados gluster nvme": verbTool({
    "auth get|get-key|ls|list|export|print-key": reveals("Prints the cluster's keys."),
    "df, osd|pg df|stat|dump, -s $": read,
  }),
  "virsh vboxmanage multipass lxc incus limactl colima qm pct pvesh govc": verbTool({
    "dominfo|domstate|dumpxml|nodeinfo|domblklist|domifaddr|showvminfo": read,
    "exec|shell|enter|guestcontrol": opaque("Runs commands in a virtual machine, where Sayso can't see them."),
    "undefine|unregistervm": erases("Deletes the virtual machine {1}."),
  }),
  adb: {
    valueFlags: "-s",
    does: {
      "devices|version|get-state, logcat -d": read,
      "install|uninstall|push|reboot": changes("Changes the attached device: {line}."),
    },
  },
};
