import { useQuery } from "@tanstack/react-query";
import { Archive, Eraser } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { SETTINGS } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { describeDays } from "@/components/ui/format";
import { Section } from "@/components/ui/page";
import { NoRows, Row, Rows } from "@/components/ui/rows";
import { Loaded } from "@/components/ui/states";
import { listRetention } from "@/lib/contract/endpoints/erasure";
import type { ProjectRetention } from "@/lib/contract/erasure";
import { RetentionDialog } from "./retention-dialog";

function RetentionRow({ retention }: { retention: ProjectRetention }): ReactNode {
  const { project, routineDays, answeredDays } = retention;
  const [isEditing, setEditing] = useState(false);
  const keepsAll = routineDays === null && answeredDays === null;
  return (
    <Row
      icon={keepsAll ? <Archive /> : <Eraser />}
      title={project}
      detail={
        keepsAll
          ? "Keeps everything for ever."
          : `Routine work is kept ${describeDays(routineDays)}. What people were asked is kept ${describeDays(answeredDays)}.`
      }
    >
      <Button size="sm" aria-label={`Edit retention for ${project}`} onClick={() => setEditing(true)}>
        Edit
      </Button>
      {isEditing && <RetentionDialog saved={retention} onClose={() => setEditing(false)} />}
    </Row>
  );
}

export function RetentionSection(): ReactNode {
  const list = useQuery({ queryKey: [SETTINGS, "retention"], queryFn: ({ signal }) => api(listRetention, { signal }) });
  return (
    <Section
      title="Retention"
      description="After this time a decision's content is erased. Who decided what kind of thing, and when, stays."
    >
      <Loaded query={list}>
        {({ items }) =>
          items.length > 0 ? (
            <Rows>
              {items.map((item) => (
                <RetentionRow key={item.project} retention={item} />
              ))}
            </Rows>
          ) : (
            <NoRows>Each project is listed here once it has an agent.</NoRows>
          )
        }
      </Loaded>
    </Section>
  );
}
