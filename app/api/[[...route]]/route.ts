// Only `npm run dev` gets here: `sayso serve` sends /api straight to the API.
import { handleApiRequest } from "@/lib/server/development";

export const dynamic = "force-dynamic";

export {
  handleApiRequest as DELETE,
  handleApiRequest as GET,
  handleApiRequest as PATCH,
  handleApiRequest as POST,
  handleApiRequest as PUT,
};
