/** Shell scripts print it too, so it holds nothing that they would have to escape. */
export const DAMAGED = "This Sayso client is damaged. Install it again, with the line that your inbox shows.";
