import { withinLine } from "@/lib/core/questions/within-line";

export interface ErrorDetails {
  availableOptions?: string[];
  suggestions?: string[];
}

function section(heading: string, items: string[] = []): string[] {
  return items.length === 0 ? [] : [[`${heading}:`, ...items.map((item) => `  - ${withinLine(item)}`)].join("\n")];
}

/** An error that says what could be done instead, both in its message and as data. */
export class StructuredError extends Error {
  override readonly name = "StructuredError";

  constructor(
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    const { availableOptions, suggestions } = details;
    super(
      [message, ...section("Available options", availableOptions), ...section("Suggestions", suggestions)].join("\n\n"),
    );
  }
}
