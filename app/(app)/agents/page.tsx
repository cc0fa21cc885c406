export { AgentsPage as default } from "@/components/agents/agents-page";
