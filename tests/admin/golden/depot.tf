resource "aws_dynamodb_table" "depot" {
  name             = "depot"
  billing_mode     = "PROVISIONED"
  read_capacity    = 5
  write_capacity   = 2
  hash_key         = "PK"
  range_key        = "SK"
  stream_enabled   = true
  stream_view_type = "NEW_AND_OLD_IMAGES"

  attribute {
    name = "PK"
    type = "S"
  }

  attribute {
    name = "SK"
    type = "S"
  }

  attribute {
    name = "UrgentPK"
    type = "S"
  }

  attribute {
    name = "UrgentSK"
    type = "S"
  }

  attribute {
    name = "Origin"
    type = "S"
  }

  attribute {
    name = "Stage"
    type = "S"
  }

  attribute {
    name = "Grams"
    type = "N"
  }

  attribute {
    name = "Seal"
    type = "B"
  }

  attribute {
    name = "Day"
    type = "S"
  }

  global_secondary_index {
    name               = "Urgent"
    hash_key           = "UrgentPK"
    range_key          = "UrgentSK"
    projection_type    = "INCLUDE"
    non_key_attributes = ["Expires", "Note"]
    read_capacity      = 5
    write_capacity     = 2
  }

  global_secondary_index {
    name            = "Routes"
    projection_type = "ALL"
    read_capacity   = 5
    write_capacity  = 2

    key_schema {
      attribute_name = "Origin"
      key_type       = "HASH"
    }

    key_schema {
      attribute_name = "Stage"
      key_type       = "HASH"
    }

    key_schema {
      attribute_name = "Grams"
      key_type       = "RANGE"
    }

    key_schema {
      attribute_name = "SK"
      key_type       = "RANGE"
    }
  }

  global_secondary_index {
    name            = "Seals"
    hash_key        = "Seal"
    projection_type = "KEYS_ONLY"
    read_capacity   = 5
    write_capacity  = 2
  }

  local_secondary_index {
    name            = "ByDay"
    range_key       = "Day"
    projection_type = "ALL"
  }

  ttl {
    attribute_name = "Expires"
    enabled        = true
  }

  lifecycle {
    prevent_destroy = true
  }
}
