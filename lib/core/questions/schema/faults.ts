import type { ErrorObject } from "ajv";
import { count, own, quote } from "@/lib/core/questions/values";

export interface Fault {
  /** The keys from the checked value down to the part at fault. */
  path: string[];
  /** The rest of a sentence about that part, such as "needs at least 3 characters". */
  message: string;
  isMissing: boolean;
}

const FORMAT_EXAMPLES: Record<string, string> = {
  date: "a date such as 2026-03-31",
  "date-time": "a date and time such as 2026-03-31T09:30:00Z",
  time: "a time such as 09:30:00Z",
  duration: "a duration such as PT30M",
  email: "an email address",
  uri: "a full address such as https://example.com/page",
  url: "a full address such as https://example.com/page",
  uuid: "a UUID",
};

export function describeFormat(format: string | undefined): string | undefined {
  return format === undefined ? undefined : own(FORMAT_EXAMPLES, format);
}

function describe({ keyword, params, message }: ErrorObject): string {
  switch (keyword) {
    case "required":
      return "is required";
    case "additionalProperties":
    case "unevaluatedProperties":
    case "false schema":
      return "is not allowed here";
    case "among":
      return "is not one of the allowed values";
    case "distinct":
      return "cannot hold the same item twice";
    case "type":
      return `must be of type ${[params.type].flat().join(" or ")}`;
    case "format":
      return `must be ${describeFormat(params.format) ?? `in the format ${params.format}`}`;
    case "pattern":
      return `must match the pattern ${quote(params.pattern)}`;
    case "minLength":
      return `needs at least ${count(params.limit, "character")}`;
    case "maxLength":
      return `takes at most ${count(params.limit, "character")}`;
    case "minItems":
      return `needs at least ${count(params.limit, "item")}`;
    case "maxItems":
      return `takes at most ${count(params.limit, "item")}`;
    case "not":
      return "is a combination that the schema forbids";
    case "oneOf":
      return "must fit exactly one of the schema's alternatives";
    default:
      return message ?? "does not fit the schema";
  }
}

/** The most telling error: of a union's branches, the first that got past the type. */
export function describeErrors(errors: ErrorObject[]): Fault {
  const isTelling = ({ keyword, instancePath }: ErrorObject): boolean => keyword !== "type" || instancePath !== "";
  const error = errors.find((one) => isTelling(one) && one.keyword !== "anyOf") ?? (errors[0] as ErrorObject);
  const { missingProperty, additionalProperty, unevaluatedProperty } = error.params;
  const steps = error.instancePath.split("/").slice(1);
  const key: string | undefined = missingProperty ?? additionalProperty ?? unevaluatedProperty;
  return {
    path: [
      ...steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~")),
      ...(key === undefined ? [] : [key]),
    ],
    message: describe(error),
    isMissing: error.keyword === "required",
  };
}

/** A fault as the rest of a sentence about the whole value. */
export function faultText({ path, message }: Fault): string {
  return path.length === 0 ? message : `does not fit the schema: ${quote(path.join("."))} ${message}`;
}
