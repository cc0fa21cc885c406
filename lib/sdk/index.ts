export { Client as Sayso } from "./client";
export { NotApprovedError, SaysoError } from "./errors";
