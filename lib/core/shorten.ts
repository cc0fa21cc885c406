/** At most `maxLength` code units, with an ellipsis where it was cut, and never half a character. */
export function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;
}
