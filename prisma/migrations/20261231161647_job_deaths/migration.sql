-- CreateTable
CREATE TABLE "JobDeaths" (
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "lastAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "JobDeaths_pkey" PRIMARY KEY ("key")
);
