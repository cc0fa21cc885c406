import type { ErrorObject } from "ajv";
import { isJsonObject, type Json } from "@/lib/contract/json";
import { count, describePlace, own, quote } from "@/lib/core/questions/values";
import { faultOfFormat } from "./formats";

export interface Fault {
  /** The keys from the checked value down to the part at fault. */
  path: string[];
  /** The rest of a sentence about that part, such as "needs at least 3 characters". */
  message: string;
  isMissing: boolean;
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
      return faultOfFormat(params.format);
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
    case "minProperties":
      return `needs at least ${count(params.limit, "key")}`;
    case "maxProperties":
      return `takes at most ${count(params.limit, "key")}`;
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
export function faultText({ path, message }: Fault, value: Json): string {
  let part: Json | undefined = value;
  const steps = path.map((name) => {
    const step = Array.isArray(part) ? Number(name) : name;
    part = Array.isArray(part) ? part[Number(name)] : isJsonObject(part) ? own(part, name) : undefined;
    return step;
  });
  return path.length === 0 ? message : `does not fit the schema: ${describePlace(steps)} ${message}`;
}
