import { useMe } from "@/components/api/me";
import { createRecords } from "@/components/ui/store";
import type { SkillForm } from "./form";

/** By what each was started from, the last edited last. */
export type SkillDrafts = [from: string, form: SkillForm][];

/** In the tab's memory and by person, so that whoever uses the browser next finds none. */
const byPerson = createRecords<{ drafts: SkillDrafts }>({ drafts: [] });

/** The signed-in person's drafts. Saving undefined discards one. */
export function useSkillDrafts(): [SkillDrafts, (from: string, form: SkillForm | undefined) => void] {
  const { id } = useMe();
  function save(from: string, form: SkillForm | undefined): void {
    const others = byPerson.get(id).drafts.filter(([other]) => other !== from);
    byPerson.change(id, { drafts: form ? [...others, [from, form]] : others });
  }
  return [byPerson.useRecord(id).drafts, save];
}
