import { Ajv2020, type Options, type ValidateFunction } from "ajv/dist/2020.js";
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { holdsMask, MASK } from "@/lib/contract/mask";
import { keyOf } from "@/lib/core/questions/values";
import { spend } from "./budget";
import { describeErrors, type Fault } from "./faults";
import { FORMATS, formatToCheck, MAX_FORMATTED_LENGTH } from "./format-rules";
import { hasType } from "./keywords";
import { compilePattern } from "./pattern";
import { LIST_KEYWORDS, listedValues, MAP_KEYWORDS, type SchemaNode, SINGLE_KEYWORDS } from "./read-schema";

const COPIED_KEYWORDS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "minItems",
  "maxItems",
  "minContains",
  "maxContains",
  "minProperties",
  "maxProperties",
] as const;

const STEPS_PER_VISIT = 4;
const STEPS_PER_COMPILED_PART = 200;

const AJV_OPTIONS: Options = {
  meta: false,
  validateSchema: false,
  strict: false,
  logger: false,
  inlineRefs: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  loopRequired: 8,
  formats: FORMATS,
  code: { optimize: false, regExp: Object.assign(compilePattern, { code: "compilePattern" }) },
};

function spendOnKey(value: Json): string {
  const key = keyOf(value);
  spend(key.length >> 2);
  return key;
}

function createAjv(): Ajv2020 {
  const ajv = new Ajv2020(AJV_OPTIONS);
  ajv.addKeyword({
    keyword: "steps",
    before: "$comment",
    errors: false,
    validate: (steps: number, value: Json) => {
      const bulk = typeof value === "string" ? value.length >> 5 : isJsonObject(value) ? Object.keys(value).length : 0;
      spend(steps + bulk);
      return true;
    },
  });
  // In place of `enum` and `uniqueItems`, which take quadratic time and throw on an object with a `valueOf` key.
  ajv.addKeyword({
    keyword: "among",
    errors: false,
    compile: (keys: string[]) => {
      const allowed = new Set(keys);
      return (value: Json) => allowed.has(spendOnKey(value));
    },
  });
  ajv.addKeyword({
    keyword: "distinct",
    type: "array",
    errors: false,
    validate: (_on: true, items: Json[]) => new Set(items.map(spendOnKey)).size === items.length,
  });
  ajv.addKeyword({
    keyword: "masked",
    errors: false,
    validate: (_on: true, value: Json) => typeof value === "string" && value.includes(MASK),
  });
  return ajv;
}

function mapValues(map: Map<string, SchemaNode>, convert: (node: SchemaNode) => Json): JsonObject {
  return Object.fromEntries([...map].map(([name, node]) => [name, convert(node)]));
}

function constantsOf({ anyOf, oneOf }: SchemaNode): Json[] | undefined {
  const values = (anyOf && oneOf ? [] : (oneOf ?? anyOf ?? [])).map(({ keywords }) => {
    const { const: value, type, ...others } = keywords;
    const isBare = Object.keys(others).every((name) => /^(title|description|default|x-.*)$/.test(name));
    return value !== undefined && isBare && (type?.some((one) => hasType(value, one)) ?? true) ? value : undefined;
  });
  const constants = values.filter((value) => value !== undefined);
  return values.length > 0 && new Set(constants.map(keyOf)).size === values.length ? constants : undefined;
}

/** Checks values against the parts of one schema. It compiles a part only when a value first needs it. */
export class Validator {
  private forMasks: Validator | undefined;
  private ajv: Ajv2020 | undefined;
  private readonly references = new Map<SchemaNode, string>();
  private readonly unwritten: SchemaNode[] = [];
  private readonly checks = new Map<SchemaNode, (value: Json) => Fault | undefined>();

  constructor(
    private readonly passesMasks = false,
    private readonly waived = new Map<SchemaNode, Set<string>>(),
  ) {}

  /** Lifts `required` from a name that `x-when` governs. The planner sees to it instead. */
  waive(node: SchemaNode, name: string): void {
    this.waived.set(node, (this.waived.get(node) ?? new Set<string>()).add(name));
  }

  faultIn(node: SchemaNode, value: Json): Fault | undefined {
    const check = this.checks.get(node) ?? this.createCheck(node);
    this.checks.set(node, check);
    const fault = check(value);
    if (!fault || this.passesMasks || !holdsMask(value)) return fault;
    // What a mask stands for was checked when the request arrived, and is gone.
    return (this.forMasks ??= new Validator(true, this.waived)).faultIn(node, value);
  }

  private createCheck(node: SchemaNode): (value: Json) => Fault | undefined {
    const { steps: _steps, type: _type, among, ...others } = this.toRules(node);
    const allowed = among ? new Set(among as string[]) : undefined;
    // Most fields are a type and perhaps a list, which is quicker to look at than to compile.
    const plainlyPasses = (value: Json): boolean =>
      Object.keys(others).length === 0 &&
      (node.keywords.type?.some((type) => hasType(value, type)) ?? true) &&
      (allowed?.has(keyOf(value)) ?? true);

    let validate: ValidateFunction | undefined;
    return (value) => {
      if (plainlyPasses(value)) return undefined;
      validate ??= this.compile(node);
      return validate(value) ? undefined : describeErrors(validate.errors ?? []);
    };
  }

  private compile(node: SchemaNode): ValidateFunction {
    const ajv = (this.ajv ??= createAjv());
    const rules = this.toRules(node);
    for (let target = this.unwritten.at(-1); target; target = this.unwritten.at(-1)) {
      const at = this.unwritten.length - 1;
      ajv.addSchema(this.toRules(target), this.references.get(target));
      this.unwritten.splice(at, 1);
    }
    return ajv.compile(rules);
  }

  private referenceTo(target: SchemaNode): string {
    const known = this.references.get(target);
    if (known) return known;
    const reference = `part${this.references.size}`;
    this.references.set(target, reference);
    this.unwritten.push(target);
    return reference;
  }

  /** Ajv sees only what was read and checked, so no `$id`, `$async` or remote address can reach it. */
  private toRules(node: SchemaNode): JsonObject {
    const { keywords } = node;
    const rules: JsonObject = {
      steps: STEPS_PER_VISIT + (node.properties?.size ?? 0) + (keywords.required?.length ?? 0),
    };
    if (keywords.type?.length) rules.type = keywords.type;
    if (keywords.uniqueItems) rules.distinct = true;
    if (keywords.required) rules.required = keywords.required.filter((name) => !this.waived.get(node)?.has(name));
    if (node.ref) rules.$ref = this.referenceTo(node.ref);
    for (const name of COPIED_KEYWORDS) {
      const limit = keywords[name];
      if (limit !== undefined && typeof limit !== "boolean") rules[name] = limit;
    }
    if (keywords.format !== undefined && Object.hasOwn(FORMATS, keywords.format)) {
      rules.format = formatToCheck(keywords.format, keywords.pattern);
      if (keywords.format !== "binary" && keywords.format !== "byte") {
        rules.maxLength = Math.min(keywords.maxLength ?? Infinity, MAX_FORMATTED_LENGTH);
      }
    }
    const among = listedValues(node);
    if (among) rules.among = among.map(keyOf);
    // A menu of constants is one look-up. As branches it would take a step for each, and nest that deep.
    const menu = among ? undefined : constantsOf(node);
    if (menu) rules.among = menu.map(keyOf);
    Object.assign(rules, this.childRules(menu ? { ...node, anyOf: undefined, oneOf: undefined } : node));
    return this.passesMasks && !rules.among ? { if: { masked: true }, else: rules } : rules;
  }

  private childRules(node: SchemaNode): JsonObject {
    const convert = (child: SchemaNode): Json => {
      spend(STEPS_PER_COMPILED_PART);
      return child.isFalse ? false : this.toRules(child);
    };
    // Ajv nests the code of a union's branches, so its cost grows with their square.
    spend(4 * ((node.anyOf?.length ?? 0) + (node.oneOf?.length ?? 0)) ** 2);
    const rules: JsonObject = {};
    for (const name of SINGLE_KEYWORDS) if (node[name]) rules[name] = convert(node[name]);
    for (const name of LIST_KEYWORDS) if (node[name]) rules[name] = node[name].map(convert);
    for (const name of MAP_KEYWORDS) if (node[name]) rules[name] = mapValues(node[name], convert);
    // Ajv skips a property of this name.
    const proto = node.properties?.get("__proto__");
    if (proto) rules.patternProperties = { ...(rules.patternProperties as JsonObject), "^__proto__$": convert(proto) };
    return rules;
  }
}
