export { TeamPage as default } from "@/components/settings/team/team-page";
