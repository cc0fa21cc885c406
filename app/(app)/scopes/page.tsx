export { ScopesPage as default } from "@/components/scopes/scopes-page";
