export * from "@/lib/core/invisible";
