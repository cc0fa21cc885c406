import type { JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import { changesBetween, withChanges } from "@/lib/core/changes";
import { maskRepeats } from "@/lib/core/secrets/sent";
import type { ClaimedApproval } from "@/lib/sdk/client";
import { ifMarksPassword } from "@/lib/sdk/secrets";
import { obtainApproval } from "./approvals";
import { objectionToEdit } from "./check-edit";
import { type Inbox, withoutSecrets } from "./inbox";
import { objectIn } from "./lines";
import { takingNumbersAsText } from "./long-numbers";
import type { CallRequest, OpenCall } from "./open-call";
import type { ToolCatalogue } from "./tool-catalogue";

/** The call does not fit its tool's schema, in a way that the model can mend. */
export class UnfitArguments extends Error {
  constructor(faults: string[]) {
    super(`Not run: the arguments do not fit the tool's schema. ${faults.join(" ")} Mend them and call again.`);
  }
}

/** For a call that is not checked: each argument that is, or may hold, a password. */
function passwordsIn(schema: JsonObject | undefined): JsonObject | undefined {
  if (!ifMarksPassword(schema)) return undefined;
  const hidden = Object.entries(objectIn(schema?.properties)).filter(
    ([, property]) => ifMarksPassword(property) ?? JSON.stringify(property).includes('"$ref"'),
  );
  return { properties: Object.fromEntries(hidden.map(([name]) => [name, { writeOnly: true }])) };
}

/** Takes a call through its preflight and its approval. */
export class Admission {
  constructor(
    private readonly inbox: Inbox,
    private readonly catalogue: ToolCatalogue,
    private readonly checksCalls: boolean,
  ) {}

  /** Throws unless the call may run, with the input that this gives. */
  async admit(call: OpenCall): Promise<ClaimedApproval> {
    const { client, server, runId, timeoutSeconds } = this.inbox;
    const { tool, input, parsedInput, params, explanation } = call.request;
    const { schema, isWhole } = await this.#schemaToSend(call.request);
    const annotations = this.catalogue.annotationsOf(tool);
    const shown = schema && withoutSecrets(this.inbox, schema);
    const request: DecisionRequest = {
      action: { tool, input, server, annotations: annotations && withoutSecrets(this.inbox, annotations) },
      ...(shown && { schema: input === parsedInput ? shown : takingNumbersAsText(shown), completeInput: true }),
      editable: true,
      explanation,
      runId,
      timeoutSeconds,
    };
    const claimed = await obtainApproval(client, request, call);
    if (!claimed.decision.edited) return claimed;
    const objection = await objectionToEdit(
      withChanges(parsedInput, changesBetween(input, claimed.input)),
      isWhole ? schema : await this.catalogue.schemaOf(tool, params._meta),
    );
    if (objection === undefined) return claimed;
    const detail = maskRepeats(`Not run. ${objection}`, claimed.decision.action?.input, claimed.input);
    await client.report(claimed.decision.id, { status: "failed", detail });
    throw new Error(objection);
  }

  async #schemaToSend(request: CallRequest): Promise<{ schema?: JsonObject; isWhole?: boolean }> {
    const { tool, parsedInput: input, params } = request;
    const { catalogue, checksCalls } = this;
    if (!checksCalls) return { schema: passwordsIn(catalogue.listedSchemaOf(tool)) };
    const [{ preflight }, listed] = await Promise.all([import("./preflight"), catalogue.schemaOf(tool, params._meta)]);
    let checked = listed && preflight(input, listed);
    if (checked?.kind === "faulty" || checked?.kind === "needs-choice") {
      // Not every server says when its tools change, and an old schema must not hold up a good call.
      await catalogue.refresh(params._meta);
      const latest = catalogue.listedSchemaOf(tool);
      if (latest !== listed) checked = latest && preflight(input, latest);
    }
    if (checked?.kind === "faulty") throw new UnfitArguments(checked.faults);
    if (!checked || checked.kind === "unreadable") return { schema: passwordsIn(listed) };
    return { schema: checked.schema, isWhole: checked.schema !== undefined };
  }
}
