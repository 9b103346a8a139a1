import { type Kernel, KernelMessage } from "@jupyterlab/services";
import { Signal } from "@lumino/signaling";
import { Calls, KERNEL_GONE, type Push, type Reply } from "../../widgets/src/shared/calls";

/** "absent" means that the kernel runs, but has not loaded datacollect. */
export type LinkState = "idle" | "opening" | "ready" | "absent" | "offline" | "dead";
/** A push from a service, or a view's new static version. */
export type Notice = { view: string } & (Push | { static: Record<string, string> });
type Channel = { comm: Kernel.IComm; subshellId?: string };

const TARGET = "datacollect";
const OFFLINE = "The kernel is not connected. Try again when the connection is back.";

/**
 * Our own comm to one kernel, opened when first needed. Where the kernel has subshells, messages
 * go to one that only this comm uses, so they are answered while a cell runs.
 */
export class Link {
  readonly changed = new Signal<this, void>(this);
  readonly noticed = new Signal<this, Notice>(this);
  /** The id of the cell whose magic has nothing to show yet, or null. */
  readonly working = new Signal<this, string | null>(this);
  private readonly calls = new Calls();
  private phase: "idle" | "opening" | "ready" | "absent" = "idle";
  private subshell?: Promise<string | undefined>;
  private opening?: Promise<Channel>;
  private channel?: Channel;

  constructor(private readonly kernel: Kernel.IKernelConnection) {
    kernel.registerCommTarget(`${TARGET}.hello`, () => {
      if (this.phase === "absent") this.enter("idle");
    });
    // Not the hello comm's `onMsg`: a page that has been reloaded never met that comm.
    kernel.iopubMessage.connect((_, message) => {
      if (!KernelMessage.isCommMsgMsg(message)) return;
      const cell = message.content.data?.datacollect_working as string | null | undefined;
      if (cell !== undefined) this.working.emit(cell);
    });
    kernel.statusChanged.connect((_, status) => {
      if (["restarting", "autorestarting", "dead"].includes(status)) this.forget();
      else if (status === "idle" && this.phase === "idle") this.changed.emit();
    });
    kernel.connectionStatusChanged.connect((_, status) => {
      if (status !== "connected") this.calls.rejectAll(this.isDead ? KERNEL_GONE : OFFLINE);
      this.changed.emit();
    });
    const leave = () => this.leave();
    window.addEventListener("pagehide", leave);
    kernel.disposed.connect(() => {
      window.removeEventListener("pagehide", leave);
      leave();
    });
  }

  get state(): LinkState {
    if (this.isDead) return "dead";
    const restarting = this.kernel.status.endsWith("restarting");
    return restarting || this.kernel.connectionStatus !== "connected" ? "offline" : this.phase;
  }

  request<T>(view: string, op: string, args: Record<string, unknown> = {}): Promise<T> {
    const { state } = this;
    if (state === "offline") return Promise.reject(new Error(OFFLINE));
    if (state === "dead" || state === "absent") return Promise.reject(new Error(KERNEL_GONE));
    return this.calls.make(op, args, async (request) =>
      this.send(await this.open(), "comm_msg", { view, ...request }),
    );
  }

  /** Open the comm unless it is open. `changed` tells how it went. */
  open(): Promise<Channel> {
    if (!this.opening) {
      this.subshell ??= this.startSubshell();
      const opening = this.subshell.then((subshellId) => {
        if (this.opening !== opening) throw new Error(KERNEL_GONE);
        return this.openComm(subshellId);
      });
      this.opening = opening;
      this.enter("opening");
    }
    return this.opening;
  }

  private get isDead(): boolean {
    return this.kernel.isDisposed || this.kernel.status === "dead";
  }

  private async startSubshell(): Promise<string | undefined> {
    await this.kernel.info;
    if (!this.kernel.supportsSubshells) return undefined;
    return (await this.kernel.requestCreateSubshell({}).done).content.subshell_id;
  }

  private openComm(subshellId?: string): Channel {
    const comm = this.kernel.createComm(TARGET);
    comm.onMsg = ({ content }) => {
      const message = content.data as Reply | Notice | { ready: true };
      if ("ready" in message) this.enter("ready");
      else if ("call" in message) this.calls.settle(message);
      else this.noticed.emit(message);
    };
    comm.onClose = () => this.drop("absent");
    this.channel = { comm, subshellId };
    this.send(this.channel, "comm_open");
    return this.channel;
  }

  /** The comm's own `send` would choose its subshell by a setting shared with every library. */
  private send(
    { comm, subshellId }: Channel,
    msgType: `comm_${"open" | "msg" | "close"}`,
    data = {},
  ) {
    const target = msgType === "comm_open" ? { target_name: TARGET } : {};
    const message = KernelMessage.createMessage<KernelMessage.ICommMsgMsg<"shell">>({
      msgType: msgType as "comm_msg",
      channel: "shell",
      username: this.kernel.username,
      session: this.kernel.clientId,
      subshellId,
      content: { comm_id: comm.commId, data, ...target },
    });
    this.kernel.sendShellMessage(message, false, true);
  }

  private enter(phase: Link["phase"]): void {
    this.phase = phase;
    this.changed.emit();
  }

  private drop(phase: "idle" | "absent"): void {
    this.opening = this.channel = undefined;
    this.calls.rejectAll(KERNEL_GONE);
    this.enter(phase);
  }

  /** A kernel that ends takes its comms and subshells along, and no close is sent. */
  private forget(): void {
    this.subshell = undefined;
    this.working.emit(null);
    this.drop("idle");
  }

  /** Leave no comm or thread behind in a kernel that outlives this page or notebook. */
  private leave(): void {
    const { channel, kernel } = this;
    if (channel && kernel.connectionStatus === "connected" && kernel.status !== "dead") {
      this.send({ comm: channel.comm }, "comm_close");
      if (channel.subshellId) kernel.requestDeleteSubshell({ subshell_id: channel.subshellId });
    }
    this.forget();
  }
}

const links = new WeakMap<Kernel.IKernelConnection, Link>();

export function linkTo(kernel: Kernel.IKernelConnection): Link {
  const link = links.get(kernel) ?? new Link(kernel);
  links.set(kernel, link);
  return link;
}
