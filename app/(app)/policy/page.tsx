export { PolicyPage as default } from "@/components/policy/policy-page";
