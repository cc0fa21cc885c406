import { enabledDestinations, type SealedDestination } from "./sending/destination-rows";
import type { App } from "@/lib/http/app";
import { sendDueMessage, sendDueWebhooks } from "./send-due";
import { dueRecipients } from "./sending/due";

const PUSHES_AT_ONCE = 32;

/** Empties the outbox. Each destination goes at its own pace, so one that hangs holds up no other. */
export class Dispatcher {
  private readonly turns = new Map<string, Promise<void>>();
  /** By recipient. */
  private readonly pushes = new Map<string, Promise<unknown>>();
  private readonly faults = new Map<string, unknown>();

  constructor(private readonly app: App) {}

  /** Starts on every destination that is not busy. It throws while the database is failing any of them. */
  async tick(): Promise<void> {
    const destinations = await enabledDestinations(this.app.store);
    for (const { id } of destinations) if (!this.turns.has(id)) this.turns.set(id, this.takeTurn(id));
    const failing = destinations.find(({ id }) => this.faults.has(id));
    if (failing) throw this.faults.get(failing.id);
  }

  async idle(): Promise<void> {
    await Promise.all(this.turns.values());
    await Promise.all(this.pushes.values());
  }

  private async takeTurn(id: string): Promise<void> {
    try {
      // It is looked up before each round, so that a change to it applies in the middle of a backlog.
      while (await this.sendRound((await enabledDestinations(this.app.store)).find((each) => each.id === id)));
      this.faults.delete(id);
    } catch (error) {
      this.faults.set(id, error);
    } finally {
      this.turns.delete(id);
    }
  }

  private async sendRound(destination: SealedDestination | undefined): Promise<boolean> {
    if (destination === undefined || this.app.closing.aborted) return false;
    if (destination.channel === "webhook") return sendDueWebhooks(this.app, destination);
    const recipients = await dueRecipients(this.app.store, destination);
    const [first] = recipients;
    if (destination.channel !== "push") return first !== undefined && sendDueMessage(this.app, destination, first);
    for (const recipient of recipients) this.startPush(destination, recipient);
    return false;
  }

  /** People choose their own push services, so nobody waits for another's. */
  private startPush(destination: SealedDestination, recipient: string): void {
    if (this.pushes.has(recipient) || this.pushes.size >= PUSHES_AT_ONCE) return;
    const push = sendDueMessage(this.app, destination, recipient)
      .catch((error: unknown) => this.faults.set(destination.id, error))
      .finally(() => this.pushes.delete(recipient));
    this.pushes.set(recipient, push);
  }
}
