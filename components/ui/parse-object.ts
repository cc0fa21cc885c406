import { isJsonObject, type JsonObject } from "@/lib/contract/json";

type Parsed = { value: JsonObject; error?: undefined } | { value?: undefined; error: string };

/** Nothing at all counts as an empty object. */
export function parseObject(text: string): Parsed {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return isJsonObject(value) ? { value } : { error: "This must be a JSON object, in curly braces." };
  } catch (error) {
    return { error: `This is not JSON. ${(error as Error).message}` };
  }
}
